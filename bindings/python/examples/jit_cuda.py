"""Builds a kernel with llvmlite, links it with libdevice, and prints the PTX that libNVVM makes of it. Needs no GPU.

Usage: jit_cuda.py CUDA_FOLDER
"""

import ctypes
import sys
from pathlib import Path

from llvmlite import ir

import llpost

GPU = "sm_80"
LAYOUT = "e-i64:64-i128:128-v16:16-v32:32-n16:32:64"


def build(function: str) -> str:
    """A kernel that applies one function of libdevice to each element of an array."""
    module = ir.Module(function)
    module.triple, module.data_layout = "nvptx64-nvidia-cuda", LAYOUT
    real, number = ir.FloatType(), ir.IntType(32)
    thread = ir.Function(module, ir.FunctionType(number, []), "llvm.nvvm.read.ptx.sreg.tid.x")
    library_function = ir.Function(module, ir.FunctionType(real, [real]), f"__nv_{function}")
    kernel = ir.Function(module, ir.FunctionType(ir.VoidType(), [ir.PointerType()]), f"apply_{function}")
    kernel.calling_convention = "ptx_kernel"

    builder = ir.IRBuilder(kernel.append_basic_block())
    element = builder.gep(kernel.args[0], [builder.call(thread, [])], source_etype=real)
    builder.store(builder.call(library_function, [builder.load(element, typ=real)]), element)
    builder.ret_void()
    return str(module)


def link(kernel: str, libdevice: llpost.Source) -> bytes:
    """The kernel with what it needs of libdevice, as the bitcode that libNVVM reads."""
    linked, _ = llpost.Gpu(GPU, flush_denormals=True).link([llpost.Module(kernel)], [libdevice])
    linked.require_defined()
    for warning in linked.convert("nvvm-7"):
        print(f"warning: {warning.message}", file=sys.stderr)
    return linked.to_bitcode()


def compile_to_ptx(nvvm: ctypes.CDLL, bitcode: bytes) -> str:
    program = ctypes.c_void_p()

    def fetch(what: str) -> str:
        size = ctypes.c_size_t()
        nvvm[f"nvvmGet{what}Size"](program, ctypes.byref(size))
        text = ctypes.create_string_buffer(size.value + 1)
        nvvm[f"nvvmGet{what}"](program, text)
        return text.value.decode()

    def call(function: str, *arguments: object) -> None:
        if nvvm[function](*arguments):
            raise RuntimeError(f"{function}: {fetch('ProgramLog')}")

    options = (ctypes.c_char_p * 1)(f"-arch={GPU.replace('sm', 'compute')}".encode())
    call("nvvmCreateProgram", ctypes.byref(program))
    try:
        call("nvvmAddModuleToProgram", program, bitcode, ctypes.c_size_t(len(bitcode)), b"kernel")
        call("nvvmVerifyProgram", program, len(options), options)
        call("nvvmCompileProgram", program, len(options), options)
        return fetch("CompiledResult")
    finally:
        nvvm.nvvmDestroyProgram(ctypes.byref(program))


def main(cuda: Path) -> None:
    # Both are loaded once, for any number of kernels.
    libdevice = llpost.Source((cuda / "nvvm/libdevice/libdevice.10.bc").read_bytes(), name="libdevice.10.bc")
    nvvm = ctypes.CDLL(str(cuda / "nvvm/lib64/libnvvm.so"))
    for function in ("sinf", "expf"):
        print(compile_to_ptx(nvvm, link(build(function), libdevice)))


if __name__ == "__main__":
    main(Path(sys.argv[1]) if len(sys.argv) == 2 else sys.exit(__doc__))
