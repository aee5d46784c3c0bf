; Zig has a bitcode writer of its own. What LLVM's reader takes from such a writer is read with the same meaning: an
; abbreviation that no record could use, a string as a blob, attributes with the value 0, fast-math flags on integers,
; two structs of one name, a block of the writer's own, and attachments before the last instruction.
; RUN: split-file %s %t.d
; RUN: python3 %t.d/write.py > %t.bc
; RUN: llvm-dis-22 < %t.bc | FileCheck %s
; RUN: llpost %t.bc | llvm-as-22 | llvm-dis-22 | FileCheck %s
; RUN: llpost %t.bc --emit bc | llvm-dis-22 | FileCheck %s
; CHECK-DAG: target triple = "nvptx64-nvidia-cuda"
; CHECK-DAG: define ptx_kernel void @k(ptr nonnull %0, i1 %1, %pair %2, %pair.0 %3)
; CHECK-DAG: select i1 %1, ptr %0, ptr @v
; CHECK-DAG: define void @companion() !associated
;
; A record that uses the malformed abbreviation is damage.
; RUN: python3 %t.d/write.py use-it > %t.bc
; RUN: not llvm-dis-22 < %t.bc
; RUN: not llpost %t.bc 2>&1 | grep 'abbreviation that is malformed'

;--- write.py
import sys

WIDTH = 4
FIXED, VBR, ARRAY, BLOB = 1, 2, 3, 5
bits = []


def fixed(value, width):
    bits.extend(value >> position & 1 for position in range(width))


def align():
    fixed(0, -len(bits) % 32)


def vbr(value, width):
    more = 1 << width - 1
    while value >= more:
        fixed(value % more | more, width)
        value //= more
    fixed(value, width)


def record(code, *operands):
    fixed(3, WIDTH)
    for number in code, len(operands), *operands:
        vbr(number, 6)


def abbreviation(code, *operands):
    fixed(2, WIDTH)
    vbr(len(operands) + 1, 5)
    fixed(1, 1)
    vbr(code, 8)
    for encoding, *widths in operands:
        fixed(encoding << 1, 4)
        for width in widths:
            vbr(width, 5)


def blob(code, data):
    """A record by the block's first abbreviation."""
    abbreviation(code, [BLOB])
    fixed(4, WIDTH)
    vbr(len(data), 6)
    align()
    for byte in data:
        fixed(byte, 8)
    align()


class Block:
    def __init__(self, number, outer=WIDTH):
        fixed(1, outer)
        vbr(number, 8)
        vbr(WIDTH, 4)
        align()
        fixed(0, 32)

    def __enter__(self):
        self.start = len(bits)

    def __exit__(self, *_):
        fixed(0, WIDTH)
        align()
        words = (len(bits) - self.start) // 32
        bits[self.start - 32 : self.start] = [words >> position & 1 for position in range(32)]


fixed(0xDEC04342, 32)
with Block(13, outer=2):
    record(1, *b"another writer")
    record(2, 0)
with Block(8, outer=2):
    record(1, 2)
    blob(2, b"nvptx64-nvidia-cuda")
    with Block(17):
        abbreviation(26, [VBR, 4], [ARRAY], [FIXED, 7], [ARRAY], [FIXED, 32])
        record(1, 7)
        if sys.argv[1:]:
            fixed(4, WIDTH)
        record(2)  # 0: void
        record(25, 0)  # 1: ptr
        record(7, 1)  # 2: i1
        for member in 1, 2:  # 3 and 4
            record(19, *b"pair")
            record(20, 0, member, member)
        record(21, 0, 0, 1, 2, 3, 4)  # 5: the type of k
        record(21, 0, 0)  # 6: the type of companion
    with Block(10):
        record(3, 1, 1, 1, 1, 0, 1, 41, 0, 0, 39)  # the first parameter: align 0, dereferenceable(0), nonnull
    with Block(9):
        record(2, 1)
    with Block(99):
        record(1, 2, 3)
    record(7, 0, 1, 2, 2, 0, 0, 0, 0)  # value 0: v
    record(8, 1, 1, 5, 71, 0, 0, 1, 0, 0, 0, 0, 0)  # value 1: k
    record(8, 2, 9, 6, 0, 0, 0, 0, 0, 0, 0, 0, 0)  # value 2: companion
    with Block(22):
        record(6, 0, *b"associated")
    with Block(15):
        record(2, 1, 0)  # ptr @v
        record(3, 1)  # a tuple of it
    with Block(12):
        record(1, 1)
        record(29, 4, 7, 3, 254)  # select fast
        record(10)
    with Block(12):
        record(1, 1)
        with Block(16):
            record(11, 0, 1)
        record(10)
with Block(23, outer=2):
    blob(1, b"vkcompanion")
sys.stdout.buffer.write(int("".join(map(str, reversed(bits))), 2).to_bytes(len(bits) // 8, "little"))
