"""Generated inputs for growth.py. Each yields its text in pieces; one that starts with SEPARATOR starts a new file."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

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


def call_chain(count: int) -> Text:
    """Like real names, these do not count up."""

    def name(n: int) -> str:
        return f"f{n * 0x9E3779B1 % 2**32:08x}"

    yield f"{MAIN} {{\n  call void @{name(0)}()\n  ret void\n}}\n"
    for n in range(count):
        yield f"define void @{name(n)}() {{\n  call void @{name(n + 1)}()\n  ret void\n}}\n"
    yield f"declare void @{name(count)}()\n"


def kernel_chain(count: int) -> Text:
    """Each calls the next and one helper. All are in one comdat, and share a chain of metadata."""
    yield "$all = comdat any\ndeclare void @helper()\n"
    for n in range(count):
        yield (
            f"{KERNEL.format(f'k{n}' if n else 'main')} comdat($all) !chain !0 {{\n  call void @helper()\n"
            f"  call spir_kernel void @k{n + 1}(ptr %p)\n  ret void\n}}\n!{n} = !{{!{n + 1}}}\n"
        )
    yield f"{KERNEL.format(f'k{count}')} {{\n  ret void\n}}\n!{count} = !{{}}\n"


def result_chain(count: int) -> Text:
    """Explicit-SIMD functions pass a wrapped result down, and each calls one helper."""
    result = "ptr sret(%W) %r"
    yield "%W = type { <4 x float> }\ndeclare void @barrier()\n"
    yield f"{MAIN} !sycl_explicit_simd !{{}} {{\n  %r = alloca %W\n  call void @f0({result})\n  ret void\n}}\n"
    for n in range(count + 1):
        step = f"call void @f{n + 1}({result})" if n < count else "store <4 x float> zeroinitializer, ptr %r"
        yield f"define internal void @f{n}({result}) {{\n  {step}\n  call void @barrier()\n  ret void\n}}\n"


def differing_types(count: int) -> Text:
    """Two inputs have chains of the same names, which differ only at their ends."""
    for start, end in [("", "i32"), (SEPARATOR, "i64")]:
        yield f"{start}%T.0 = type {{ {end} }}\n"
        for n in range(count):
            yield f"%T.{n + 1} = type {{ %T.{n} }}\n"
        yield f"@{end} = global %T.{count} zeroinitializer\n"


def unique_flag(count: int) -> Text:
    """Two inputs append to one module flag, with values that differ only deep inside."""
    for start, first in [("", 0), (SEPARATOR, count // 2)]:
        values = ", ".join(f'!{{!"key", !{{!{{i32 {n}}}}}}}' for n in range(first, first + count))
        yield f'{start}!llvm.module.flags = !{{!0}}\n!0 = !{{i32 6, !"list", !{{{values}}}}}\n'


@dataclass(frozen=True)
class Shape:
    text: Callable[[int], Text]
    full_size: int
    skipped_commands: tuple[str, ...] = ()


SHAPES = {
    "functions": Shape(functions, 200_000),
    "huge-function": Shape(huge_function, 100_000),
    "call-chain": Shape(call_chain, 1_000_000),
    "metadata-chain": Shape(metadata_chain, 1_000_000),
    "type-chain": Shape(type_chain, 1_000_000),
    "initializer": Shape(initializer, 100),
    "called-kernels": Shape(called_kernels, 5_000),
    "kernels": Shape(kernels, 5_000),
    "linked-inputs": Shape(linked_inputs, 5_000),
    # Each image holds the rest of the chain, so the output itself is quadratic.
    "kernel-chain": Shape(kernel_chain, 5_000, skipped_commands=("split", "sycl-post-link")),
    "result-chain": Shape(result_chain, 20_000),
    "differing-types": Shape(differing_types, 20_000),
    "unique-flag": Shape(unique_flag, 100_000),
}
