; Without `mustprogress` an endless loop is defined from LLVM 12, as Rust's `loop {}` and C's `for (;;)` need. Older
; optimizers delete it unless it calls `llvm.sideeffect`. This program must still hang (124), not run on.
; RUN: llvm-as-22 %s -o %t.bc
; RUN: opt-22 -O2 %t.bc -o %t.22.bc && { timeout 2 lli-22 %t.22.bc || test $? = 124; }
; RUN: llpost --passes= %t.bc --dialect llvm-11 | opt-11 -O2 -o %t.11.bc
; RUN: status=0; timeout 2 lli-11 %t.11.bc || status=$?; test $status = 124

@has_failed = global i1 true

define internal void @halt() noinline {
entry:
  br label %again
again:
  br label %again
}

define i32 @main() {
  %has_failed = load volatile i1, ptr @has_failed
  br i1 %has_failed, label %stop, label %go
stop:
  call void @halt()
  br label %go
go:
  ret i32 7
}
