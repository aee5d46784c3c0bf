from collections.abc import Sequence
from typing import Literal, final

from ._records import (
    Address,
    Analysis,
    Difference,
    JobWarning,
    Kernels,
    LibraryFile,
    Options,
    Path,
    Report,
    Split,
    SyclImages,
    Use,
)

__all__ = ["VERSION", "Block", "Gpu", "Instruction", "Module", "Source", "Value", "link"]

VERSION: str

@final
class Source:
    """Input that is not read yet: text, bitcode, or an archive, a bundle or an object that holds some.

    No call changes it, so a device library is loaded once for all threads.
    """

    def __new__(cls, text: str | bytes, *, name: str = "<input>") -> Source: ...
    @property
    def name(self) -> str:
        """What messages call it."""

    def run(self, passes: str = "default", *, options: Options | None = None) -> tuple[Module, Report]:
        """Parse it and run passes, named with commas between. If the first is `dce`, dead code is never parsed."""

    def extract(
        self, globs: Sequence[str], *, recursive: bool = False, options: Options | None = None
    ) -> tuple[Module, Report]:
        """The definitions that match, with declarations of what they use or, if `recursive`, all that they reach."""

    def sycl_post_link(
        self, flags: Sequence[str], *, target: str | None = None, options: Options | None = None
    ) -> SyclImages:
        """Do the job of Intel's sycl-post-link, with those of its flags that name no files, such as `-split=kernel`.

        `target` is that of an ahead-of-time build.
        """

@final
class Module:
    """A parsed module. Symbols are named without `@`, quotes or escapes; an unknown name raises KeyError.

    An edit that would break the module raises Error, and leaves it as it was. It is not checked that LLVM allows an
    added attribute, nor that calls suit a function which replaces their callee. Views do not see later changes.
    """

    def __new__(cls, text: str | bytes, *, name: str = "<input>", options: Options | None = None) -> Module: ...
    def __bytes__(self) -> bytes:
        """The module as text."""

    def to_bytes(self, dialect: str | None = None, *, options: Options | None = None) -> bytes:
        """The same, with at most `options.threads` threads.

        With a dialect, it is the text of a converted copy. `convert` gives the warnings of a conversion too.
        """

    def to_bitcode(self, dialect: str | None = None, *, options: Options | None = None) -> bytes:
        """The module as bitcode, for a dialect, or else for the release that it was read from or converted to.

        Text states no release, so it is written for the oldest that has all that it uses.
        """

    def convert(self, dialect: str, *, options: Options | None = None) -> list[JobWarning]:
        """Rewrite the module for a reader, such as "llvm-14" or "nvvm-7". If that fails, the module is as it was."""

    def verify(self, *, options: Options | None = None) -> list[JobWarning]:
        """Raise Error if LLVM would refuse the module. The warnings are of what just some releases refuse."""

    def copy(self) -> Module:
        """An independent copy."""

    def run(self, passes: str = "default", *, options: Options | None = None) -> Report:
        """Run passes, named with commas between."""

    def split(
        self, by: Literal["kernel", "source", "none"] = "kernel", *, esimd: bool = False, options: Options | None = None
    ) -> Split:
        """Make one image for each group of kernels. `esimd` parts explicit-SIMD kernels from the others too."""

    def analyze(self, *, options: Options | None = None) -> Analysis:
        """Every symbol, whether it stays, and how large it is."""

    def why(self, symbol: str | bytes, *, options: Options | None = None) -> Path | None:
        """A shortest path from a root, unless the symbol is dead."""

    def users(self, symbol: str | bytes) -> list[Use]:
        """What uses a symbol, live or dead."""

    def require_defined(self, allowed: Sequence[str] = ..., *, options: Options | None = None) -> None:
        """Raise Error if live code needs a symbol that nothing defines, and that matches no glob of `allowed`."""

    def differences(self, newer: Module) -> list[Difference]:
        """What differs, item by item. The numbering of values, nodes and attribute groups does not count."""

    def override_others(self) -> None:
        """Make its definitions win in a link, whatever the linkage of the others. Of several, the last wins."""

    @property
    def triple(self) -> str | None:
        """The target triple."""

    def named_metadata(self) -> dict[str, list[Value]]:
        """The rows of each list of named metadata, by its name without `!`."""

    def blocks(self, symbol: str | bytes) -> list[Block]:
        """A function's blocks, the entry first."""

    def parameters(self, symbol: str | bytes) -> list[Value]:
        """A function's parameters."""

    def initializer(self, symbol: str | bytes) -> Value | None:
        """A variable's initializer, or the target of an alias."""

    def attachments(self, symbol: str | bytes) -> list[tuple[str, Value]]:
        """A symbol's metadata: each kind, without `!`, and its node."""

    def kernels(self, *, options: Options | None = None) -> Kernels:
        """Each kernel as a launcher needs to know it, and the variables that the host can look up. Ask after a link."""

    def make_kernel(
        self,
        symbol: str | bytes,
        *,
        max_threads: int | None = None,
        required_size: tuple[int, int, int] | None = None,
        min_occupancy: int | None = None,
    ) -> None:
        """Make a function a kernel with just these bounds, in the form that the module's target and release have."""

    def set_calling_convention(self, symbol: str | bytes, convention: str) -> None:
        """Give a function and its direct calls a calling convention, written as in IR."""

    def set_triple(self, triple: str) -> None:
        """Set the target triple. The code stays as it is."""

    def set_data_layout(self, layout: str) -> None:
        """Set the data layout. The code stays as it is, so its types may get other sizes."""

    def set_flag(
        self,
        behavior: Literal["error", "warning", "override", "max", "min"],
        key: str,
        value: int | str | bytes | Address,
    ) -> None:
        """Give a module flag a value. `behavior` says what a link does with two different ones."""

    def add_named_metadata(self, name: str, row: Sequence[int | str | bytes | Address]) -> None:
        """Add a row to named metadata, which is given without `!`. A number is an `i32`."""

    def remove_named_metadata(self, name: str) -> bool:
        """Take away named metadata with all its rows, and return whether the module had it."""

    def rename(self, symbol: str | bytes, name: str | bytes) -> None:
        """Give a symbol another name."""

    def set_linkage(self, symbol: str | bytes, linkage: str) -> None:
        """Set a symbol's linkage, written as in IR."""

    def add_attribute(self, symbol: str | bytes, attribute: str) -> None:
        """Give a symbol an attribute, written as in IR, in place of any with the same key."""

    def remove_attribute(self, symbol: str | bytes, key: str | bytes) -> bool:
        """Take from a symbol the attribute with this key, and return whether it had one."""

    def replace_uses(self, old: str | bytes, new: str | bytes) -> None:
        """Make everything that mentions `old` mention `new` instead."""

    def remove(self, *symbols: str | bytes) -> None:
        """Remove symbols that nothing else uses. This takes a pass over the module, so remove many at once."""

@final
class Gpu:
    """A GPU to link for, such as "sm_80" or "gfx90a:xnack-".

    A switch that is None is left to the program, or else gets the exact variant. `inline=False` inlines nothing.
    """

    def __new__(
        cls,
        name: str,
        *,
        flush_denormals: bool | None = None,
        finite_math: bool | None = None,
        unsafe_math: bool | None = None,
        correctly_rounded_divide_sqrt: bool | None = None,
        wavefront_size: int | None = None,
        code_object_version: int | None = None,
        dialect: str | None = None,
        inline: bool | None = None,
    ) -> Gpu: ...
    @property
    def name(self) -> str:
        """Its name, with its features."""

    def library_files(self, modules: Sequence[Module]) -> list[LibraryFile]:
        """The files that clang would link with these modules, in its order. One Source of each serves all links."""

    def link(
        self, modules: Sequence[Module], libraries: Sequence[Source] = ..., *, options: Options | None = None
    ) -> tuple[Module, Report]:
        """Link, make the libraries' code local, settle their choices, inline, and run the default pipeline.

        Undefined symbols are left for `Module.require_defined`.
        """

@final
class Block:
    """A basic block."""

    @property
    def name(self) -> str:
        """Its name without `%`, or the number that it was read with."""

    def instructions(self) -> list[Instruction]:
        """Its instructions, without debug records."""

@final
class Instruction:
    """An instruction."""

    @property
    def opcode(self) -> str:
        """Such as "load"."""

    @property
    def line(self) -> int:
        """The line that it was read from."""

    @property
    def result(self) -> Value | None:
        """The value that it defines, which equals the operands that use it."""

    @property
    def callee(self) -> str | None:
        """The name of the symbol that a call calls, through casts."""

    def operands(self) -> list[Value]:
        """In the order that they are written; a call's callee is the first."""

    def arguments(self) -> list[Value]:
        """A call's arguments."""

    def attachments(self) -> list[tuple[str, Value]]:
        """Its metadata: each kind, without `!`, and its node."""

@final
class Value:
    """An operand, a constant or a piece of metadata. `str` gives it as it is written, without its type."""

    def __eq__(self, other: object, /) -> bool: ...
    def __hash__(self) -> int: ...
    @property
    def type(self) -> str | None:
        """The type that is written with it."""

    @property
    def symbol(self) -> str | None:
        """The name of the symbol that it is, through casts."""

    @property
    def integer(self) -> int | None:
        """The number, if it is an integer of at most 128 bits."""

    @property
    def string(self) -> bytes | None:
        """The bytes of a metadata string or a `c"..."` constant."""

    @property
    def node_kind(self) -> str | None:
        """The kind of a debug node, such as "DISubprogram"."""

    @property
    def field_name(self) -> str | None:
        """Its name, if it is a field of a debug node."""

    def parts(self) -> list[Value]:
        """The fields of a node, or the operands of an aggregate or an expression. Metadata may be cyclic."""

def link(
    modules: Sequence[Module], libraries: Sequence[Source] = ..., *, options: Options | None = None
) -> tuple[Module, Report]:
    """Link copies of `modules`, and take from `libraries` what they need."""
