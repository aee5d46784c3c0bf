; --define fixes a scalar that code only reads.
; RUN: llpost --passes=fold-constants --define size=4 --define scale=1.5 %s | llvm-as-22 | llvm-dis-22 | FileCheck %s
; RUN: not llpost --passes=fold-constants --define counter=1 %s 2>&1 | FileCheck %s --check-prefix=WRITTEN
; RUN: not llpost --passes=fold-constants --define size=1.5 %s 2>&1 | FileCheck %s --check-prefix=TYPE
; RUN: not llpost --passes=fold-constants --define f=1 %s 2>&1 | FileCheck %s --check-prefix=FUNCTION
; RUN: not llpost --define size=4 --library %s 2>&1 | grep "error: --define needs"
; CHECK: @size = internal constant i32 4
; CHECK: @scale = constant float 1.500000e+00
; CHECK: store i32 8, ptr @counter
; CHECK-NEXT: fmul float 1.500000e+00, 2.000000e+00
; WRITTEN: `counter` cannot be defined, since `f` may write to it
; TYPE: `size` has the type i32, and cannot be `1.5`
; FUNCTION: `f` is no variable

@size = external global i32
@scale = externally_initialized global float 0.0
@counter = global i32 0

define float @f() {
  %size = load i32, ptr @size
  %twice = shl i32 %size, 1
  store i32 %twice, ptr @counter
  %scale = load float, ptr @scale
  %product = fmul float %scale, 2.0
  ret float %product
}
