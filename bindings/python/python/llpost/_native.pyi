from collections.abc import Sequence
from typing import Literal, final

from ._records import Analysis, Options, Path, Report, Split, SyclImages, Use

__all__ = ["VERSION", "Block", "Instruction", "Module", "Source", "Value", "link"]

VERSION: str

@final
class Source:
    """Text that is not parsed yet. No call changes it, so a device library is loaded once for all threads."""

    def __new__(cls, text: str | bytes, *, name: str = "<input>") -> Source: ...
    @property
    def name(self) -> str:
        """What messages call it."""

    def run(self, passes: str = "default", *, options: Options | None = None) -> tuple[Module, Report]:
        """Parse it and run passes, named with commas between. If the first is `dce`, dead code is never parsed."""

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

    def to_bytes(self, *, options: Options | None = None) -> bytes:
        """The same, with at most `options.threads` threads."""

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
