; From LLVM 23 the memory may be freed after it was passed, so an older optimizer must not load from it ahead of the branch.
; RUN: llvm-as-23 %s -o %t.bc
; RUN: opt-23 -O2 -S %t.bc | FileCheck %s
; RUN: llpost --passes= --dialect llvm-22 %t.bc | opt-22 -O2 -S | FileCheck %s
; CHECK: br i1 %is_kept
; CHECK: load i32
declare void @maybe_free(ptr) nounwind willreturn

define i32 @f(ptr dereferenceable(4) align 4 %p, i1 %is_kept) {
entry:
  call void @maybe_free(ptr %p)
  br i1 %is_kept, label %read, label %done
read:
  %value = load i32, ptr %p
  br label %done
done:
  %result = phi i32 [ %value, %read ], [ 0, %entry ]
  ret i32 %result
}
