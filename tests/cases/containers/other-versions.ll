; The forms that LLVM 22's tools do not write: LLVM 23's package, which has many entries, and the first version of the
; compressed bundle, which does not state its length.
; RUN: split-file %s %t.d
; RUN: cd %t.d
; RUN: for name in first second other; do sed s/NAME/$name/ unit.ll | llvm-as-22 -o $name.bc; done
; RUN: python3 package.py 2 > package; llpost package --target gfx90a | FileCheck %s --implicit-check-not=@other
; RUN: llpost package --target gfx900 | grep @other
; RUN: python3 package.py 3 > package; not llpost package --target gfx90a 2>&1 | grep 'version 3'
;
; RUN: for name in first second; do
; RUN:   clang-offload-bundler-22 -type=bc -targets=host-x86_64-pc-linux-gnu,hip-amdgcn-amd-amdhsa--gfx90a -input=/dev/null -input=$name.bc -output=bundle
; RUN:   python3 compress.py < bundle
; RUN: done | llpost | FileCheck %s
; CHECK: define amdgpu_kernel void @first(
; CHECK: define amdgpu_kernel void @second(

;--- unit.ll
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @NAME() {
  ret void
}

;--- package.py
import struct
import sys
from pathlib import Path

# The entry without a file is marked as holding only strings.
IMAGES = [("other.bc", b"gfx900"), ("first.bc", b"gfx90a"), (None, b"gfx90a"), ("second.bc", b"gfx90a")]
entries, data = b"", b""


def place(content):
    global data
    data += content
    return 32 + 40 * len(IMAGES) + len(data) - len(content)


for file, arch in IMAGES:
    pairs = b""
    for key, value in (b"triple", b"amdgcn-amd-amdhsa"), (b"arch", arch):
        pairs += struct.pack("<QQQ", place(key + b"\0"), place(value + b"\0"), len(value))
    image = Path(file).read_bytes() if file else b""
    entries += struct.pack("<HHIQQQQ", 2, 4, file is None, place(pairs), 2, place(image), len(image))
header = struct.pack("<IQQQ", int(sys.argv[1]), place(b""), 32, len(IMAGES))
sys.stdout.buffer.write(b"\x10\xff\x10\xad" + header + entries + data)

;--- compress.py
import hashlib
import struct
import sys
import zlib

bundle = sys.stdin.buffer.read()
header = b"CCOB" + struct.pack("<HHI", 1, 0, len(bundle)) + hashlib.md5(bundle).digest()[:8]
sys.stdout.buffer.write(header + zlib.compress(bundle))
