#!/usr/bin/env python3
"""Time llpost beside the LLVM tools that do the same job, in turns, and print a table of ratios.

The first run installs the compilers (Debian 12) and builds the images, which hold vendors' code, in FOLDER.
"""

import argparse
import os
import re
import resource
import shlex
import statistics
import subprocess
import time
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
PACKAGES = "llvm-14 llvm-19 llvm-22 clang-14 clang-19 clang-22 libclc-22 rocm-device-libs time unzip"
DEFINITION = re.compile(rb'^define [^@]*@("[^"]*"|[-\w$.]+)\(', re.MULTILINE)
KERNELS = "smooth,smooth_and_compress,chirp,energy"
LINK_LAZILY = "llvm-link-22 -S --only-needed parts/signal.22.ll parts/libclc.22.bc -o peer.ll"
UNITS = " ".join(f"units/{number}.bc" for number in range(1, 31))
ROCM_FILES = (
    "ocml ockl oclc_daz_opt_off oclc_unsafe_math_off oclc_finite_only_off oclc_correctly_rounded_sqrt_on "
    "oclc_wavefrontsize64_on oclc_isa_version_90a oclc_abi_version_500"
)
POST_LINK_FLAGS = (
    "-O2 -device-globals -properties -spec-const=native -split=auto -emit-only-kernels-as-entry-points "
    "-emit-param-info -symbols -emit-exported-symbols -emit-imported-symbols -split-esimd -lower-esimd"
)


@dataclass(frozen=True)
class Job:
    name: str
    ours: str
    peer: str
    # Whether the two results, which the commands name last, must define the same functions.
    comparable: bool = True


@dataclass(frozen=True)
class Cost:
    seconds: float
    cpu_seconds: float = 0
    kibibytes: int = 0


def prune(keep: str) -> str:
    return f"opt-22 -disable-verify -passes=internalize,globaldce -internalize-public-api-list={keep}"


def link_for_gpu(name: str, llvm: int, gpu: str, folder: str, files: str) -> Job:
    """The peer needs `opt` to settle the libraries' choices. It leaves other code, so the results are not compared."""
    kernel, libraries = f"parts/{name}.{llvm}.bc", " ".join(f"{folder}/{file}.bc" for file in files.split())
    ours = f"llpost link {kernel} --gpu {gpu} --device-libs {folder} -o ours.bc"
    peer = f"llvm-link-{llvm} --only-needed --internalize {kernel} {libraries} | opt-{llvm} -mcpu={gpu} -O2 -o peer.bc"
    return Job(f"device-libs-{name}", ours, peer, False)


JOBS = [
    Job("prune-library", "llpost libclc.22.ll -o ours.ll", f"{prune(KERNELS)} -S libclc.22.ll -o peer.ll"),
    Job("prune-debug", "llpost --keep main debug.22.ll -o ours.ll", f"{prune('main')} -S debug.22.ll -o peer.ll"),
    Job("prune-small", "llpost cuda.22.ll -o ours.ll", f"{prune('price,rate,abi_version')} -S cuda.22.ll -o peer.ll"),
    Job(
        "copy-library", "llpost --passes= libclc.22.ll -o ours.ll", "opt-22 -disable-verify -S libclc.22.ll -o peer.ll"
    ),
    Job("copy-debug", "llpost --passes= debug.22.ll -o ours.ll", "opt-22 -disable-verify -S debug.22.ll -o peer.ll"),
    Job("link-library", "llpost link parts/signal.22.ll --lib parts/libclc.22.ll -o ours.ll", LINK_LAZILY),
    Job("verify", "llpost --passes= --verify libclc.22.ll -o ours.ll", "opt-22 -S libclc.22.ll -o peer.ll"),
    Job("read-prune", "llpost libclc.22.bc -o ours.ll", f"{prune(KERNELS)} -S libclc.22.bc -o peer.ll"),
    Job("read-link", "llpost link parts/signal.22.ll --lib parts/libclc.22.bc -o ours.ll", LINK_LAZILY),
    Job("disassemble", "llpost --passes= debug.22.bc -o ours.ll", "llvm-dis-22 debug.22.bc -o peer.ll"),
    Job("assemble", "llpost --passes= libclc.22.ll -o ours.bc", "llvm-as-22 -disable-verify libclc.22.ll -o peer.bc"),
    Job("bitcode-library", "llpost libclc.22.bc -o ours.bc", f"{prune(KERNELS)} libclc.22.bc -o peer.bc"),
    Job("bitcode-debug", "llpost --keep main debug.22.bc -o ours.bc", f"{prune('main')} debug.22.bc -o peer.bc"),
    Job("bitcode-copy", "llpost --passes= libclc.22.bc -o ours.bc", "opt-22 -disable-verify libclc.22.bc -o peer.bc"),
    Job(
        "link-units",
        f"llpost link --passes=dce --library {UNITS} -o ours.bc",
        f"llvm-link-22 --disable-verify {UNITS} -o peer.bc",
    ),
    Job(
        "strip-debug",
        "llpost --passes=strip-debug debug.22.bc -o ours.bc",
        "opt-22 -disable-verify -strip-debug debug.22.bc -o peer.bc",
    ),
    link_for_gpu("cuda", 22, "sm_80", "parts", "libdevice.10"),
    link_for_gpu("hip", 19, "gfx90a", "parts/rocm", ROCM_FILES),
]


def measure(command: str) -> Cost:
    """GNU time reads the peak memory, since a child of this process would start with this process's."""
    words = ["bash", "-o", "pipefail", "-c", command] if re.search("[|<>]", command) else shlex.split(command)
    start, start_of_cpu = time.perf_counter(), cpu_time_of_children()
    subprocess.run(["time", "-f%M", "-o", "peak", *words], check=True)
    return Cost(time.perf_counter() - start, cpu_time_of_children() - start_of_cpu, int(Path("peak").read_text()))


def cpu_time_of_children() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def median_times(costs: list[Cost]) -> str:
    wall = statistics.median(cost.seconds for cost in costs) * 1e3
    cpu = statistics.median(cost.cpu_seconds for cost in costs) * 1e3
    return f"{wall:.{0 if wall >= 10 else 1}f} | {f'{cpu:.0f}' if cpu else ''}"


def print_row(name: str, pairs: list[tuple[Cost, Cost]]) -> None:
    times = " | ".join(median_times([pair[side] for pair in pairs]) for side in (0, 1))
    speedup = statistics.median(peer.seconds / ours.seconds for ours, peer in pairs)
    memory = statistics.median(ours.kibibytes / peer.kibibytes for ours, peer in pairs)
    shown_memory = f"{memory:.2f}" if memory else ""
    print(f"| {name} | {times} | {speedup:.1f}x | {shown_memory} |", flush=True)


def defined_by(command: str) -> set[bytes]:
    result = command.split()[-1]
    is_bitcode = result.endswith(".bc")
    text = subprocess.check_output(["llvm-dis-22", result, "-o", "-"]) if is_bitcode else Path(result).read_bytes()
    return set(DEFINITION.findall(text))


def compare(job: Job, runs: int) -> None:
    pairs = [(measure(job.ours), measure(job.peer)) for _ in range(runs)]
    if job.comparable and defined_by(job.ours) != defined_by(job.peer):
        raise SystemExit(f"{job.name}: the results define different functions")
    print_row(job.name, pairs)


def compare_preloaded(runs: int) -> None:
    inputs = [str(Path("parts", name).resolve()) for name in ("signal.22.ll", "libclc.22.ll")]
    command = ["cargo", "bench", "--quiet", "--locked", "--bench", "preloaded", "--", *inputs]
    pairs = [(Cost(float(subprocess.check_output(command, cwd=ROOT))), measure(LINK_LAZILY)) for _ in range(runs)]
    print_row("link-preloaded", pairs)


def sycl_job(compiler: Path, llvm: Path) -> Job:
    if not Path("math.ll").exists():
        tools = {"DPCPP": str(compiler), "LLVM_DIS": str(llvm / "bin/llvm-dis")}
        command = [str(ROOT / "benches/sycl-image"), "--whole-libraries", "-O2", str(ROOT / "tests/sycl/math.cpp")]
        Path("math.ll").write_bytes(subprocess.check_output(command, env=os.environ | tools))
        subprocess.run([llvm / "bin/llvm-as", "math.ll"], check=True)
    peer = f"{compiler}/bin/compiler/sycl-post-link {POST_LINK_FLAGS} -o peer.table math.bc"
    return Job("sycl-post-link", f"llpost sycl-post-link {POST_LINK_FLAGS} -o ours.table math.bc", peer, False)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, nargs="?", default=ROOT / "target/images")
    parser.add_argument("--runs", type=int, default=5)
    parser.add_argument("--sycl", type=Path, nargs=2, metavar=("DPCPP_2025", "LLVM_21"), help="time Intel's tool too")
    args = parser.parse_args()
    prefixes = [prefix.resolve() for prefix in args.sycl or []]

    subprocess.run(["cargo", "build", "--release", "--locked", "--quiet"], cwd=ROOT, check=True)
    if not (args.folder / "units/30.bc").exists():
        subprocess.run([ROOT / "scripts/install-packages", *PACKAGES.split()], check=True)
        subprocess.run([ROOT / "benches/make-images", args.folder], check=True)
    os.chdir(args.folder)
    os.environ["PATH"] = f"{ROOT / 'target/release'}{os.pathsep}{os.environ['PATH']}"
    for image in "libclc.22", "debug.22":
        if not Path(f"{image}.bc").exists():
            subprocess.run(["llvm-as-22", f"{image}.ll"], check=True)

    print("| Job | llpost, wall ms | CPU ms | Peer, wall ms | CPU ms | Speed-up | Share of the peer's memory |")
    print("| --- |" + " ---: |" * 6)
    for job in [*JOBS, *([sycl_job(*prefixes)] if prefixes else [])]:
        compare(job, args.runs)
    compare_preloaded(args.runs)


if __name__ == "__main__":
    main()
