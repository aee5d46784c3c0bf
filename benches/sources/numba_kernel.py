#!/usr/bin/env python3
"""Writes the modules that numba-cuda makes of a kernel of special functions, as FOLDER/N.ll. Needs no GPU."""

import math
import sys
from pathlib import Path
from typing import Any

from numba import cuda  # type: ignore[import-not-found]
from numba.cuda import types  # type: ignore[import-not-found]
from numba.cuda.cudadrv import nvvm  # type: ignore[import-not-found]


def densities(points: Any, shapes: Any) -> None:
    thread = cuda.grid(1)
    x, shape = points[thread], shapes[thread]
    gamma = math.exp((shape - 1) * math.log(x) - x - math.lgamma(shape))
    wave = complex(math.cos(x), math.sin(x)) ** 3 / complex(x, shape)
    points[thread] = gamma + math.erf(x) + abs(wave) + x**shape + round(x % 7, 3)
    shapes[thread] = math.tanh(shape) / math.sqrt(shape)


def main(folder: Path) -> None:
    """Numba hands each module of the kernel to libNVVM, so this notes them on their way."""
    texts: list[str] = []
    compile_ir = nvvm.compile_ir

    def note(modules: list[str], **options: Any) -> Any:
        texts.extend(modules)
        return compile_ir(modules, **options)

    nvvm.compile_ir = note
    cuda.compile_ptx(densities, (types.float64[::1], types.float32[::1]), cc=(8, 0))
    for number, text in enumerate(texts):
        (folder / f"{number}.ll").write_text(nvvm.llvm_replace(text))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
