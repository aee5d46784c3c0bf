#!/usr/bin/env python3
"""Checks that time and memory grow with the input, and no faster.

Each shape of input is generated at its full size and at a tenth of it, and as text and as bitcode, and every command
runs on both. The exit status is 1 if a ratio is above 15, or a command fails.
Time is CPU time, which is steadier than wall time. It needs GNU time.
"""

import argparse
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

from shapes import SEPARATOR, SHAPES, Text

LIMIT = 15.0
FORMATS = ("ll", "bc")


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
        "keep-globs": [first, "--keep-file", "globs"],
        "write-bitcode": [first, "--passes=", "-o", "out/a.bc"],
        "dialect": [first, "--passes=", "--dialect=llvm-7"],
        "extract": ["extract", "--recursive", "main", first],
        "diff": ["diff", first, first],
        "all-passes": [first, "--passes=" + ",".join(passes)],
        "check": ["check", first],
        "link": ["link", first],
        "link-lib": ["link", "caller.ll", "--lib", first],
        "split": ["split", first, "-o", "out"],
        "why": ["why", "*", first],
        "size": ["size", first],
        "size-kernels": ["size", "--by=kernel", first],
        "symbols": ["symbols", first],
        "symbols-all": ["symbols", "--all", first],
        "graph": ["graph", first],
        "sycl-post-link": ["sycl-post-link", "-split=kernel", "-properties", "-S", "-o", "out/a.table", first],
    }


def generate(folder: Path, text: Text, size: int) -> list[str]:
    """Writes the files of a text, and returns their names."""
    folder.mkdir()
    (folder / "globs").write_text("".join(f"*f{n}?\n" for n in range(size // 100)) + "main\n")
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


def as_bitcode(llpost: Path, folder: Path, names: list[str]) -> list[str]:
    # Newer releases refuse calls of kernels.
    convert = [str(llpost), "--passes=", "--dialect=llvm-19"]
    for name in names:
        subprocess.run([*convert, name, "-o", f"{name}.bc"], cwd=folder, check=True)
    return [f"{name}.bc" for name in names]


@dataclass(frozen=True)
class Cost:
    seconds: float
    megabytes: float


def measure(command: list[str], folder: Path) -> Cost:
    shutil.rmtree(folder / "out", ignore_errors=True)
    (folder / "out").mkdir()
    log, peak = folder / "log", folder / "peak"
    with log.open("w") as errors:
        # A child's peak memory starts at its parent's, so the parent must be smaller than Python.
        timed = ["time", "--format=%M", f"--output={peak}", *command]
        child = subprocess.Popen(timed, cwd=folder, stdout=subprocess.DEVNULL, stderr=errors)
        _, status, usage = os.wait4(child.pid, 0)
        child.returncode = os.waitstatus_to_exitcode(status)
    if child.returncode != 0:
        sys.exit(f"{' '.join(command[:6])} failed with {child.returncode}:\n{log.read_text()[-1000:]}")
    return Cost(usage.ru_utime + usage.ru_stime, int(peak.read_text()) * 1024 / 1e6)


@dataclass(frozen=True)
class Growth:
    small: Cost
    large: Cost

    @property
    def time(self) -> float:
        return self.large.seconds / self.small.seconds

    @property
    def memory(self) -> float:
        return self.large.megabytes / self.small.megabytes

    @property
    def holds(self) -> bool:
        return max(self.time, self.memory) <= LIMIT

    def __str__(self) -> str:
        return (
            f"{self.small.seconds:6.3f} to {self.large.seconds:6.3f} s {self.time:5.1f}x"
            f"  {self.small.megabytes:4.0f} to {self.large.megabytes:4.0f} MB {self.memory:5.1f}x"
            f"{'' if self.holds else '  too steep'}"
        )


def grow(small: tuple[list[str], Path], large: tuple[list[str], Path]) -> Growth:
    """The large run stands between small ones, so that a machine whose speed drifts treats both alike."""
    first, second, middle, third, fourth = (measure(*job) for job in (small, small, large, small, small))
    around = [first, second, third, fourth]
    seconds, megabytes = (cost.seconds for cost in around), (cost.megabytes for cost in around)
    return Growth(Cost(statistics.mean(seconds), statistics.mean(megabytes)), middle)


def check_shape(llpost: Path, shape_name: str, args: argparse.Namespace, scratch: Path) -> list[bool]:
    shape = SHAPES[shape_name]
    size = max(shape.full_size // args.shrink // 10, 1)
    small, large = scratch / "small", scratch / "large"
    small_names = generate(small, shape.text(size), size)
    large_names = generate(large, shape.text(size * 10), size * 10)
    results = []
    for form in FORMATS:
        if form not in (args.format or FORMATS):
            continue
        if form == "bc":
            small_names, large_names = as_bitcode(llpost, small, small_names), as_bitcode(llpost, large, large_names)
        small_jobs, large_jobs = commands(llpost, small_names), commands(llpost, large_names)
        for name in small_jobs:
            if name in shape.skipped_commands or name not in (args.command or small_jobs):
                continue
            jobs = ([str(llpost), *small_jobs[name]], small), ([str(llpost), *large_jobs[name]], large)
            median = sorted((grow(*jobs) for _ in range(args.runs)), key=lambda run: run.time)[args.runs // 2]
            print(f"{shape_name:16}{form:3}{name:15} {median}", flush=True)
            results.append(median.holds)
    return results


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("llpost", type=Path, help="a release build")
    parser.add_argument("--shape", action="append", choices=SHAPES, help="only this shape (repeatable)")
    parser.add_argument("--command", action="append", help="only this command (repeatable)")
    parser.add_argument("--format", action="append", choices=FORMATS, help="only inputs of this format")
    parser.add_argument("--runs", type=int, default=3, help="take the run with the median ratio of this many")
    parser.add_argument("--shrink", type=int, default=1, help="divide every size by this, for a quick look")
    args = parser.parse_args()
    llpost = args.llpost.resolve()

    results = []
    for shape_name in args.shape or SHAPES:
        with tempfile.TemporaryDirectory() as scratch:
            results += check_shape(llpost, shape_name, args, Path(scratch))
    if not results:
        parser.error("no such command fits these shapes")
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
