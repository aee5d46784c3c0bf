"""The post-link step for GPU device code, on LLVM IR, without LLVM.

Start from `Source` to prune a linked image quickly, or from `Module` to work on all of one. Calls release the GIL.
"""

from ._native import VERSION as _VERSION
from ._native import Block, Gpu, Instruction, Module, Source, Value, link
from ._records import (
    Address,
    Analysis,
    Change,
    Count,
    Difference,
    Error,
    HostVariable,
    Image,
    JobWarning,
    Kernel,
    KernelParameter,
    Kernels,
    LibraryFile,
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
    "Address",
    "Analysis",
    "Block",
    "Change",
    "Count",
    "Difference",
    "Error",
    "Gpu",
    "HostVariable",
    "Image",
    "Instruction",
    "JobWarning",
    "Kernel",
    "KernelParameter",
    "Kernels",
    "LibraryFile",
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
