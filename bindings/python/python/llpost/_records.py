"""Options, errors and results. Only llpost makes errors and results, by position; later releases may add fields."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal

from ._native import Module


@dataclass(kw_only=True, slots=True)
class Options:
    """Options of every job."""

    keep: Sequence[str] = ()
    """Globs of further entry points."""
    entries: Sequence[str] = ()
    """If not empty, the only kernels that are roots."""
    library: bool = False
    """The module will be linked again, so what it exports must stay."""
    sycl_external: bool = False
    """SYCL_EXTERNAL functions are entry points."""
    version_policy: Literal["first", "max"] = "first"
    """Which of several version records `unify-metadata` keeps."""
    spec_constants: dict[str, str] = field(default_factory=dict)
    """The scalar specialization constants that `lower-spec-constants` fixes."""
    spec_constant_mode: Literal["native", "emulation"] = "native"
    """How `lower-spec-constants` reads the others."""
    definitions: dict[str, str] = field(default_factory=dict)
    """The constants, and the keys of `__nvvm_reflect`, that `fold-constants` fixes."""
    copied_variables: Sequence[str] = ()
    """Globs of the variables of which each image of a split may have its own copy."""
    target: str | None = None
    """A part of the name of the target to take from a bundle, a package or an object that has code for several."""
    verify: bool = False
    """Whether a job verifies all of each source, and the result of each link and of each pass that changes something."""
    list_changes: bool = False
    """Whether reports list each change, and not only the counts."""
    threads: int = 1
    """The most threads to use; 1 starts none, and 0 means one for each core. Results never depend on it."""


class Error(Exception):
    """Why a call failed. `kind` is a word such as "syntax", "link" or, for a bug, "internal"; places count from 1.

    `others` holds further faults that the same call found, as `Module.verify` does.
    """

    def __init__(
        self,
        text: str,
        kind: str,
        message: str,
        file: str | None,
        line: int | None,
        column: int | None,
        others: Sequence["Error"] = (),
    ) -> None:
        # With all that is required in `args`, the error can be pickled, and so can leave a worker process.
        super().__init__(text, kind, message, file, line, column)
        self.kind = kind
        self.message = message
        self.file = file
        self.line = line
        self.column = column
        self.others = list(others)

    def __str__(self) -> str:
        return str(self.args[0])


@dataclass(frozen=True, slots=True)
class JobWarning:
    """What is no error, but the user should hear of. `kind` is such as "no entry point" or "unused option"."""

    kind: str
    message: str


@dataclass(frozen=True, slots=True)
class Count:
    """How often a pass did one action, such as "removed", to one kind of thing, such as "function"."""

    action: str
    kind: str
    count: int


@dataclass(frozen=True, slots=True)
class Change:
    """One thing that a pass did."""

    action: str
    kind: str
    name: str
    detail: str


@dataclass(frozen=True, slots=True)
class PassReport:
    """What one pass did. `changes` is empty without `Options.list_changes`."""

    name: str
    summary: str
    counts: list[Count]
    changes: list[Change]


@dataclass(frozen=True, slots=True)
class Report:
    """What a job did, and what it warns of."""

    passes: list[PassReport]
    warnings: list[JobWarning]


@dataclass(frozen=True, slots=True)
class LibraryFile:
    """A file in a vendor's folder of device libraries.

    `constant` is what it defines, if that is all that it is for. Libraries that never read it come without the file.
    """

    name: str
    constant: str | None


@dataclass(frozen=True, slots=True)
class Image:
    """One image of a split. Its name is unique, and safe as a file's stem."""

    name: str
    entry_points: list[str]
    module: Module


@dataclass(frozen=True, slots=True)
class Split:
    """The images of a module, in the order of their first kernels."""

    images: list[Image]
    warnings: list[JobWarning]


@dataclass(frozen=True, slots=True)
class SyclImage:
    """A module, or a device library's file name. `properties` is None if the target cannot run it."""

    entry_points: list[str]
    module: Module | None
    device_library: str | None
    properties: str | None


@dataclass(frozen=True, slots=True)
class SyclImages:
    """The rows of sycl-post-link's file table."""

    images: list[SyclImage]
    warnings: list[JobWarning]


@dataclass(frozen=True, slots=True)
class Size:
    """An amount of code."""

    instructions: int
    bytes: int


@dataclass(frozen=True, slots=True)
class Symbol:
    """A symbol, as it was when asked for. `retained_size` includes all that would die without it.

    `name` is the number of an unnamed symbol. A name that is not UTF-8 is exact only in `name_bytes`.
    """

    name: str
    name_bytes: bytes
    kind: str
    linkage: str
    type: str
    calling_convention: str | None
    line: int
    attributes: list[str]
    root_reason: str | None
    is_definition: bool
    is_kernel: bool
    is_live: bool
    is_undefined: bool
    own_size: Size
    retained_size: Size


@dataclass(frozen=True, slots=True)
class Analysis:
    """Every symbol of a module."""

    symbols: list[Symbol]
    warnings: list[JobWarning]


@dataclass(frozen=True, slots=True)
class Use:
    """The symbol at one end of a use, and how and where the use happens."""

    symbol: str
    kind: str
    line: int


@dataclass(frozen=True, slots=True)
class Path:
    """How a root reaches a symbol. `steps` holds each symbol after the root."""

    root: str
    reason: str
    steps: list[Use]


@dataclass(frozen=True, slots=True)
class Difference:
    """What only one of two modules has, or they have in different forms. `lines` are as in a unified diff.

    `subject` is "@symbol", "%type", "$comdat", "!list", or "header" for the target and the module's assembly.
    """

    subject: str
    is_in_old: bool
    is_in_new: bool
    lines: list[str]


@dataclass(frozen=True, slots=True)
class Address:
    """The address of a symbol, as an item of metadata."""

    symbol: str | bytes


@dataclass(frozen=True, slots=True)
class KernelParameter:
    """A parameter as it lies in the buffer of arguments. `address_space` is None unless the host passes a pointer."""

    name: str
    type: str
    size: int
    alignment: int
    offset: int
    address_space: int | None


@dataclass(frozen=True, slots=True)
class Kernel:
    """A kernel, as a launcher needs to know it. Sizes are in bytes, and a bound that it does not state is None."""

    name: str
    parameters: list[KernelParameter]
    """Those that it declares. A back end may add hidden ones after them."""
    parameter_bytes: int
    max_threads: int | None
    required_size: tuple[int, int, int] | None
    min_occupancy: int | None
    """The second number of `__launch_bounds__`."""
    work_group_bytes: int
    """The size of the work-group variables that it reaches. A back end may drop or add some."""
    has_dynamic_work_group_memory: bool
    """Whether it also reaches work-group memory whose size the launch gives."""


@dataclass(frozen=True, slots=True)
class HostVariable:
    """A variable that the host can look up by name."""

    name: str
    size: int
    alignment: int
    address_space: int
    is_constant: bool


@dataclass(frozen=True, slots=True)
class Kernels:
    """What a module offers to the host."""

    kernels: list[Kernel]
    variables: list[HostVariable]
