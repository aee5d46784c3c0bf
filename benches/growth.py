#!/usr/bin/env python3
"""Checks that time and memory grow with the input, and no faster.

Each shape of input is generated at its full size and at a tenth of it, and every command runs on both.
The exit status is 1 if a ratio is above 12, or a command fails. Time is CPU time, which is steadier than wall time.
"""

import argparse
import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

LIMIT = 12.0
# Shorter runs are mostly the start of a process, and their ratios are noise.
SHORTEST_SECONDS = 0.005
KERNEL = 'define spir_kernel void @{}(ptr %p) "sycl-module-id"="a.cpp"'
MAIN = KERNEL.format("main")
SEPARATOR = "\f"

Text = Iterator[str]


def functions(count: int) -> Text:
    """Half of them are dead."""
    for n in range(count):
        yield f"define void @f{n}(ptr %p) {{\n  store i32 {n}, ptr %p\n  ret void\n}}\n"
    yield f"{MAIN} {{\n"
    for n in range(0, count, 2):
        yield f"  call void @f{n}(ptr %p)\n"
    yield "  ret void\n}\n"


def huge_function(count: int) -> Text:
    yield f"%W = type {{ <4 x float> }}\n{MAIN} {{\n"
    for n in range(count):
        yield (
            f"  %slot{n} = alloca %W\n  %v{n} = load <4 x float>, ptr %p\n"
            f"  store <4 x float> %v{n}, ptr %slot{n}\n  br label %b{n}\nb{n}:\n"
        )
    yield "  ret void\n}\n"


def call_chain(count: int) -> Text:
    yield f"{MAIN} {{\n  call void @f0()\n  ret void\n}}\n"
    for n in range(count):
        yield f"define void @f{n}() {{\n  call void @f{n + 1}()\n  ret void\n}}\n"
    yield f"declare void @f{count}()\n"


def metadata_chain(count: int) -> Text:
    yield f"{MAIN} !chain !0 {{\n  ret void\n}}\n"
    for n in range(count):
        yield f"!{n} = !{{!{n + 1}}}\n"
    yield f"!{count} = !{{}}\n"


def type_chain(count: int) -> Text:
    for n in range(count):
        yield f"%t{n} = type {{ %t{n + 1} }}\n"
    yield f"%t{count} = type {{ <4 x float> }}\n@data = global %t0 zeroinitializer\n"
    yield f"{MAIN} {{\n  %slot = alloca %t0\n  store ptr @data, ptr %p\n  ret void\n}}\n"


def initializer(megabytes: int) -> Text:
    """Half of it is a string, and half a list of numbers."""
    yield f'@text = constant [{megabytes * 250_000} x i8] c"'
    for _ in range(megabytes):
        yield "a\\00" * 125_000
    yield f'"\n@numbers = constant [{megabytes * 50_000 + 1} x i32] ['
    for _ in range(megabytes):
        yield "".join(f"i32 {n}, " for n in range(1000, 6000)) * 10
    yield f"i32 0]\n{MAIN} {{\n  store ptr @text, ptr @numbers\n  ret void\n}}\n"


def called_kernels(count: int) -> Text:
    for n in range(count):
        yield f"{KERNEL.format(f'k{n}')} {{\n  store i32 {n}, ptr %p\n  ret void\n}}\n"
    yield f"{MAIN} {{\n"
    for n in range(count):
        yield f"  call spir_kernel void @k{n}(ptr %p)\n"
    yield "  ret void\n}\n"


def kernels(count: int) -> Text:
    """Each has a helper and a row in a table of its own, and all share one more helper."""
    yield "define void @f0(ptr %p) {\n  ret void\n}\n"
    for n in range(1, count + 1):
        name = f"k{n}" if n > 1 else "main"
        yield (
            f"define void @f{n}(ptr %p) {{\n  call void @f0(ptr %p)\n  ret void\n}}\n"
            f"{KERNEL.format(name)} {{\n  call void @f{n}(ptr %p)\n  ret void\n}}\n"
            f'!nvvm.annotations = !{{!{n}}}\n!{n} = !{{ptr @{name}, !"kernel", i32 1}}\n'
        )


def linked_inputs(count: int) -> Text:
    """Each has the same local, type name, comdat and flag as the others, and calls into the next."""
    yield f"declare void @f0()\n{MAIN} {{\n  call void @f0()\n  ret void\n}}\n"
    for n in range(count):
        yield (
            f"{SEPARATOR}%T = type {{ [{n} x i8] }}\n$inline = comdat any\n"
            "@local = internal global %T zeroinitializer\n"
            "@llvm.used = appending global [1 x ptr] [ptr @local]\n"
            "define linkonce_odr void @inline() comdat {\n  ret void\n}\n"
            f"declare void @f{n + 1}()\n"
            f"define void @f{n}() {{\n  call void @inline()\n  call void @f{n + 1}()\n  ret void\n}}\n"
            '!llvm.module.flags = !{!0}\n!llvm.ident = !{!0}\n!0 = !{i32 1, !"wchar_size", i32 4}\n'
        )


SHAPES: dict[str, tuple[Callable[[int], Text], int]] = {
    "functions": (functions, 200_000),
    "huge-function": (huge_function, 100_000),
    "call-chain": (call_chain, 1_000_000),
    "metadata-chain": (metadata_chain, 1_000_000),
    "type-chain": (type_chain, 1_000_000),
    "initializer": (initializer, 100),
    "called-kernels": (called_kernels, 5_000),
    "kernels": (kernels, 5_000),
    "linked-inputs": (linked_inputs, 5_000),
}


def commands(llpost: Path, inputs: list[str]) -> dict[str, list[str]]:
    first, *others = inputs
    if others:
        return {
            "check": ["check", *inputs],
            "link": ["link", *inputs, "--passes=default"],
            "link-lib": ["link", first, *(f"--lib={name}" for name in others)],
        }
    listing = subprocess.run([llpost, "passes"], capture_output=True, text=True, check=True).stdout
    passes = [line.split()[0] for line in listing.split("\n\n")[0].splitlines()]
    return {
        "main": [first],
        "all-passes": [first, "--passes=" + ",".join(passes)],
        "check": ["check", first],
        "link": ["link", first],
        "link-lib": ["link", "caller.ll", "--lib", first],
        "split": ["split", first, "-o", "out"],
        "why": ["why", "*", first],
        "size": ["size", first],
        "size-kernels": ["size", "--by=kernel", first],
        "symbols": ["symbols", first],
        "graph": ["graph", first],
        "sycl-post-link": ["sycl-post-link", "-split=kernel", "-properties", "-S", "-o", "out/a.table", first],
    }


def generate(folder: Path, text: Text) -> list[str]:
    """Writes the text a piece at a time: a child's peak memory starts at this process's."""
    folder.mkdir()
    (folder / "caller.ll").write_text("declare void @main(ptr)\n@start = global ptr @main\n")
    names = ["0.ll"]
    file = (folder / names[0]).open("w")
    for piece in text:
        if piece.startswith(SEPARATOR):
            file.close()
            names.append(f"{len(names)}.ll")
            file = (folder / names[-1]).open("w")
        file.write(piece.removeprefix(SEPARATOR))
    file.close()
    return names


@dataclass(frozen=True)
class Cost:
    seconds: float
    megabytes: float


def measure(command: list[str], folder: Path) -> Cost:
    shutil.rmtree(folder / "out", ignore_errors=True)
    (folder / "out").mkdir()
    log = folder / "log"
    with log.open("w") as errors:
        child = subprocess.Popen(command, cwd=folder, stdout=subprocess.DEVNULL, stderr=errors)
        _, status, usage = os.wait4(child.pid, 0)
        child.returncode = os.waitstatus_to_exitcode(status)
    if child.returncode != 0:
        sys.exit(f"{' '.join(command[:6])} failed with {child.returncode}:\n{log.read_text()[-1000:]}")
    unit = 1 if sys.platform == "darwin" else 1024
    return Cost(usage.ru_utime + usage.ru_stime, usage.ru_maxrss * unit / 1e6)


def compare(label: str, small: Cost, large: Cost) -> bool:
    time = large.seconds / max(small.seconds, SHORTEST_SECONDS)
    memory = large.megabytes / small.megabytes
    holds = max(time, memory) <= LIMIT
    print(
        f"{label:31} {small.seconds:6.3f} to {large.seconds:6.3f} s {time:5.1f}x"
        f"  {small.megabytes:4.0f} to {large.megabytes:4.0f} MB {memory:5.1f}x{'' if holds else '  too steep'}",
        flush=True,
    )
    return holds


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("llpost", type=Path, help="a release build")
    parser.add_argument("--shape", action="append", choices=SHAPES, help="only this shape (repeatable)")
    parser.add_argument("--command", action="append", help="only this command (repeatable)")
    parser.add_argument("--runs", type=int, default=1, help="take the fastest of this many runs")
    parser.add_argument("--shrink", type=int, default=1, help="divide every size by this, for a quick look")
    args = parser.parse_args()
    llpost = args.llpost.resolve()

    results = []
    for shape in args.shape or SHAPES:
        text, full_size = SHAPES[shape]
        size = max(full_size // args.shrink // 10, 1)
        with tempfile.TemporaryDirectory() as scratch:
            folders = [Path(scratch, "small"), Path(scratch, "large")]
            jobs = [commands(llpost, generate(folder, text(n))) for folder, n in zip(folders, [size, size * 10])]
            for name in (name for name in jobs[0] if name in (args.command or jobs[0])):
                small, large = (
                    min((measure([str(llpost), *job[name]], folder) for _ in range(args.runs)), key=lambda c: c.seconds)
                    for folder, job in zip(folders, jobs)
                )
                results.append(compare(f"{shape} {name}", small, large))
    if not results:
        parser.error("no such command fits these shapes")
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
