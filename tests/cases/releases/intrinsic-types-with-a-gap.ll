; LLVM 9 and 20 load integers with this intrinsic, and the releases between them do not.
; RUN: llpost --passes= --dialect llvm-22 %s | llvm-as-22 -o /dev/null
; RUN: not llpost --passes= --dialect llvm-19 %s 2>&1 | grep 'llvm-19 cannot say the intrinsic `llvm.amdgcn.raw.buffer.load.format.i32`'

target triple = "amdgcn-amd-amdhsa"

declare i32 @llvm.amdgcn.raw.buffer.load.format.i32(<4 x i32>, i32, i32, i32)

define i32 @load(<4 x i32> %buffer) {
  %x = call i32 @llvm.amdgcn.raw.buffer.load.format.i32(<4 x i32> %buffer, i32 0, i32 0, i32 0)
  ret i32 %x
}
