"""The post-link step for GPU device code, on textual LLVM IR, without LLVM.

Start from `Source` to prune a linked image quickly, or from `Module` to work on all of one. Calls release the GIL.
"""

from ._native import Module, Source, link
from ._records import (
    Change,
    Count,
    Error,
    Image,
    Options,
    PassReport,
    Path,
    Report,
    Size,
    Split,
    SyclImage,
    SyclImages,
    Symbol,
    Use,
)

__all__ = [
    "Change",
    "Count",
    "Error",
    "Image",
    "Module",
    "Options",
    "PassReport",
    "Path",
    "Report",
    "Size",
    "Source",
    "Split",
    "SyclImage",
    "SyclImages",
    "Symbol",
    "Use",
    "link",
]
