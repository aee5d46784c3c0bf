from collections.abc import Sequence
from typing import Literal, final

from ._records import Options, Path, Report, Split, SyclImages, Symbol, Use

__all__ = ["Module", "Source", "link"]

@final
class Source:
    """Text that is scanned, but not parsed. No call changes it, so a device library is loaded once for all threads."""

    def __new__(cls, text: str | bytes, name: str = "<input>") -> Source: ...
    @property
    def name(self) -> str:
        """What messages call it."""

    def run(self, passes: str = "default", options: Options | None = None) -> tuple[Module, Report]:
        """Parse it and run passes, named with commas between. If the first is `dce`, dead code is never parsed."""

    def sycl_post_link(
        self, flags: Sequence[str], target: str | None = None, options: Options | None = None
    ) -> SyclImages:
        """Do the job of Intel's sycl-post-link, with its flags. `target` is that of an ahead-of-time build."""

@final
class Module:
    """A parsed module. Symbols are named without `@`, quotes or escapes; an unknown name raises KeyError.

    An edit that would make the module invalid raises Error, and leaves it as it was.
    """

    def __new__(cls, text: str | bytes, name: str = "<input>") -> Module: ...
    def __bytes__(self) -> bytes:
        """The module as text."""

    def copy(self) -> Module:
        """An independent copy."""

    def run(self, passes: str = "default", options: Options | None = None) -> Report:
        """Run passes, named with commas between."""

    def split(
        self, by: Literal["kernel", "source", "none"] = "kernel", esimd: bool = False, options: Options | None = None
    ) -> Split:
        """Make one image for each group of kernels. `esimd` parts explicit-SIMD kernels from the others too."""

    def symbols(self, options: Options | None = None) -> list[Symbol]:
        """Every symbol, whether it stays, and how large it is."""

    def why(self, symbol: str | bytes, options: Options | None = None) -> Path | None:
        """A shortest path from a root, unless the symbol is dead."""

    def users(self, symbol: str | bytes) -> list[Use]:
        """What uses a symbol, live or dead."""

    def require_defined(self, allowed: Sequence[str] = ..., options: Options | None = None) -> None:
        """Raise Error if live code needs a symbol that nothing defines, and that matches no glob of `allowed`."""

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

def link(
    modules: Sequence[Module], libraries: Sequence[Source] = ..., options: Options | None = None
) -> tuple[Module, Report]:
    """Link copies of `modules`, and take from `libraries` what they need."""
