"""Compiles a module with libNVVM, in a process of its own, since some modules crash it or keep it busy for ever."""

import ctypes
import functools
import os
import signal
from dataclasses import dataclass


@dataclass(frozen=True)
class Outcome:
    ptx: str | None
    log: str


@functools.cache
def library(path: str) -> ctypes.CDLL:
    return ctypes.CDLL(path)


def compile_here(nvvm: ctypes.CDLL, module: bytes, architecture: str) -> bytes:
    """The PTX after a `+`, or the log after a `-`."""
    program = ctypes.c_void_p()

    def fetch(what: str) -> bytes:
        size = ctypes.c_size_t()
        nvvm[f"nvvmGet{what}Size"](program, ctypes.byref(size))
        text = ctypes.create_string_buffer(size.value + 1)
        nvvm[f"nvvmGet{what}"](program, text)
        return text.value

    options = (ctypes.c_char_p * 1)(f"-arch=compute_{architecture}".encode())
    nvvm.nvvmCreateProgram(ctypes.byref(program))
    nvvm.nvvmAddModuleToProgram(program, module, ctypes.c_size_t(len(module)), b"module")
    if nvvm.nvvmVerifyProgram(program, 1, options) or nvvm.nvvmCompileProgram(program, 1, options):
        return b"-" + fetch("ProgramLog")
    return b"+" + fetch("CompiledResult")


def compile_module(path: str, module: bytes, architecture: str, seconds: int = 2) -> Outcome:
    nvvm = library(path)
    reading, writing = os.pipe()
    child = os.fork()
    if child == 0:
        # This counts only its own time, so a busy machine changes no result.
        signal.setitimer(signal.ITIMER_PROF, seconds)
        os.dup2(os.open(os.devnull, os.O_WRONLY), 2)
        with os.fdopen(writing, "wb") as pipe:
            pipe.write(compile_here(nvvm, module, architecture))
        os._exit(0)
    os.close(writing)
    with os.fdopen(reading, "rb") as pipe:
        answer = pipe.read().decode(errors="replace")
    os.waitpid(child, 0)
    return (
        Outcome(answer[1:], "")
        if answer.startswith("+")
        else Outcome(None, answer[1:] or "libNVVM crashed or did not finish")
    )
