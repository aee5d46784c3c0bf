; Each case of a switch counts as an instruction, so a function of three instructions need not be small.
; RUN: (echo 'define linkonce_odr i1 @large(i32 %x) { switch i32 %x, label %no ['; seq 600 | sed 's/.*/i32 &, label %yes/'; echo '] yes: ret i1 true no: ret i1 false }'; grep -v '^declare' %s) > %t.ll
; RUN: llpost --passes=inline %t.ll | FileCheck %s
; CHECK-LABEL: define ptx_kernel void @kernel(
; CHECK-NEXT: call i1 @large(
; CHECK-NEXT: switch i32 %x

declare i1 @large(i32)

define linkonce_odr i1 @small(i32 %x) {
  switch i32 %x, label %no [ i32 1, label %yes  i32 2, label %yes ]
yes:
  ret i1 true
no:
  ret i1 false
}

define ptx_kernel void @kernel(i32 %x) {
  %a = call i1 @large(i32 %x)
  %b = call i1 @small(i32 %x)
  ret void
}
