"""The post-link step for GPU device code, on textual LLVM IR, without LLVM.

Start from `Source` to prune a linked image quickly, or from `Module` to work on all of one. Calls release the GIL.
"""

from ._native import VERSION as _VERSION
from ._native import Block, Instruction, Module, Source, Value, link
from ._records import (
    Analysis,
    Change,
    Count,
    Error,
    Image,
    JobWarning,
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

__version__ = _VERSION

__all__ = [
    "Analysis",
    "Block",
    "Change",
    "Count",
    "Error",
    "Image",
    "Instruction",
    "JobWarning",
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
    "Value",
    "link",
]
