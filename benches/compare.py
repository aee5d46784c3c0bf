#!/usr/bin/env python3
"""Time llpost beside the LLVM tools that do the same job, in turns, and print a table of ratios.

The first run installs the compilers (Debian 12) and builds the images, which hold vendors' code, in FOLDER.
"""

import argparse
import os
import re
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
    # Whether both leave text, in ours.ll and peer.ll, that must define the same functions.
    comparable: bool = True


@dataclass(frozen=True)
class Cost:
    seconds: float
    kibibytes: int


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
    Job("pipe", "llvm-dis-22 < libclc.22.bc | llpost -o ours.ll", "llvm-dis-22 < libclc.22.bc > /dev/null", False),
    Job(
        "bitcode-to-bitcode",
        "llvm-dis-22 < libclc.22.bc | llpost | llvm-as-22 -o ours.bc",
        f"{prune(KERNELS)} libclc.22.bc -o peer.bc",
        False,
    ),
    link_for_gpu("cuda", 22, "sm_80", "parts", "libdevice.10"),
    link_for_gpu("hip", 19, "gfx90a", "parts/rocm", ROCM_FILES),
]


def measure(command: str) -> Cost:
    """GNU time reads the peak memory, since a child of this process would start with this process's."""
    words = ["bash", "-o", "pipefail", "-c", command] if re.search("[|<>]", command) else shlex.split(command)
    start = time.perf_counter()
    subprocess.run(["time", "-f%M", "-o", "peak", *words], check=True)
    return Cost(time.perf_counter() - start, int(Path("peak").read_text()))


def print_row(name: str, pairs: list[tuple[Cost, Cost]]) -> None:
    ours, peer = (statistics.median(pair[side].seconds for pair in pairs) * 1e3 for side in (0, 1))
    speedup = statistics.median(peer.seconds / ours.seconds for ours, peer in pairs)
    memory = statistics.median(ours.kibibytes / peer.kibibytes for ours, peer in pairs)
    shown_memory = f"{memory:.2f}" if memory else ""
    print(f"| {name} | {ours:.1f} ms | {peer:.0f} ms | {speedup:.2f}x | {shown_memory} |", flush=True)


def compare(job: Job, runs: int) -> None:
    pairs = [(measure(job.ours), measure(job.peer)) for _ in range(runs)]
    if job.comparable:
        ours, peer = (set(DEFINITION.findall(Path(name).read_bytes())) for name in ("ours.ll", "peer.ll"))
        if ours != peer:
            raise SystemExit(f"{job.name}: the results define different functions")
    print_row(job.name, pairs)


def compare_preloaded(runs: int) -> None:
    inputs = [str(Path("parts", name).resolve()) for name in ("signal.22.ll", "libclc.22.ll")]
    command = ["cargo", "bench", "--quiet", "--locked", "--bench", "preloaded", "--", *inputs]
    pairs = [(Cost(float(subprocess.check_output(command, cwd=ROOT)), 0), measure(LINK_LAZILY)) for _ in range(runs)]
    print_row("link-preloaded", pairs)


def sycl_job(compiler: Path, llvm: Path) -> Job:
    if not Path("math.ll").exists():
        tools = {"DPCPP": str(compiler), "LLVM_DIS": str(llvm / "bin/llvm-dis")}
        command = [str(ROOT / "benches/sycl-image"), "--whole-libraries", "-O2", str(ROOT / "tests/sycl/math.cpp")]
        Path("math.ll").write_bytes(subprocess.check_output(command, env=os.environ | tools))
    peer = f"{compiler}/bin/compiler/sycl-post-link {POST_LINK_FLAGS} -o peer.table math.ll"
    return Job("sycl-post-link", f"llpost sycl-post-link {POST_LINK_FLAGS} -S -o ours.table math.ll", peer, False)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, nargs="?", default=ROOT / "target/images")
    parser.add_argument("--runs", type=int, default=5)
    parser.add_argument("--sycl", type=Path, nargs=2, metavar=("DPCPP_2025", "LLVM_21"), help="time Intel's tool too")
    args = parser.parse_args()
    prefixes = [prefix.resolve() for prefix in args.sycl or []]

    subprocess.run(["cargo", "build", "--release", "--locked", "--quiet"], cwd=ROOT, check=True)
    if not (args.folder / "debug.22.ll").exists():
        subprocess.run([ROOT / "scripts/install-packages", *PACKAGES.split()], check=True)
        subprocess.run([ROOT / "benches/make-images", args.folder], check=True)
    os.chdir(args.folder)
    os.environ["PATH"] = f"{ROOT / 'target/release'}{os.pathsep}{os.environ['PATH']}"
    if not Path("libclc.22.bc").exists():
        subprocess.run(["llvm-as-22", "libclc.22.ll"], check=True)

    print("| Job | llpost | Peer | Speed-up | Share of the peer's memory |\n| --- | ---: | ---: | ---: | ---: |")
    for job in [*JOBS, *([sycl_job(*prefixes)] if prefixes else [])]:
        compare(job, args.runs)
    compare_preloaded(args.runs)


if __name__ == "__main__":
    main()
