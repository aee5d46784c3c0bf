#!/usr/bin/env python3
"""Time what a JIT does for each kernel, with libdevice loaded: llpost's Python binding beside llvmlite, in one process.

Both parse the modules of one Numba kernel, link them with libdevice, remove what is dead and write bitcode. llpost also
converts the result for libNVVM. This needs the packages llpost and llvmlite, and numba-cuda unless FOLDER is given.
"""

import argparse
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import llpost  # type: ignore[import-not-found]
import llvmlite.binding as llvm  # type: ignore[import-not-found]


def with_llpost(texts: list[str], libdevice: llpost.Source) -> bytes:
    linked, _ = llpost.Gpu("sm_80").link([llpost.Module(text) for text in texts], [libdevice])
    linked.convert("nvvm-7")
    return bytes(linked.to_bitcode())


def with_llvmlite(texts: list[str], libdevice: llvm.ModuleRef, kernel: str, machine: llvm.TargetMachine) -> bytes:
    linked = llvm.parse_assembly(texts[0])
    for text in texts[1:]:
        linked.link_in(llvm.parse_assembly(text))
    # A link uses its source up, so the loaded library is copied.
    linked.link_in(libdevice, preserve=True)
    for function in linked.functions:
        if not function.is_declaration and function.name != kernel:
            function.linkage = "internal"
    passes = llvm.create_new_module_pass_manager()
    passes.add_global_dead_code_eliminate_pass()
    passes.run(linked, llvm.create_pass_builder(machine, llvm.create_pipeline_tuning_options()))
    return bytes(linked.as_bitcode())


def seconds(work: Callable[[], bytes]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def modules_in(folder: Path) -> list[str]:
    return [path.read_text() for path in sorted(folder.glob("*.ll"))] or sys.exit(f"{folder} has no .ll file")


def modules_of_numba() -> list[str]:
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run([sys.executable, Path(__file__).parent / "sources/numba_kernel.py", folder], check=True)
        return modules_in(Path(folder))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("libdevice", type=Path)
    parser.add_argument("folder", type=Path, nargs="?", help="the modules of one kernel, as .ll files")
    parser.add_argument("--runs", type=int, default=21)
    args = parser.parse_args()
    texts = modules_in(args.folder) if args.folder else modules_of_numba()
    library = args.libdevice.read_bytes()
    ours, theirs = llpost.Source(library), llvm.parse_bitcode(library)
    llvm.initialize_all_targets()
    machine = llvm.Target.from_default_triple().create_target_machine()

    (kernel,) = llpost.Module(with_llpost(texts, ours)).kernels().kernels
    if llvm.parse_bitcode(with_llvmlite(texts, theirs, kernel.name, machine)).get_function(kernel.name).is_declaration:
        sys.exit("llvmlite's result lacks the kernel")
    pairs = [
        (seconds(lambda: with_llpost(texts, ours)), seconds(lambda: with_llvmlite(texts, theirs, kernel.name, machine)))
        for _ in range(args.runs)
    ]
    our_time, their_time = (statistics.median(pair[side] for pair in pairs) * 1e3 for side in (0, 1))
    speedup = statistics.median(peer / own for own, peer in pairs)
    print(f"llpost {our_time:.1f} ms, llvmlite {their_time:.1f} ms: {speedup:.1f}x as fast")


if __name__ == "__main__":
    main()
