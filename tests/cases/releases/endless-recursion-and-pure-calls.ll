; An optimizer before LLVM 12 deletes a call that writes no memory, even if it never returns. A loop that promises to end
; stays as it is.
; RUN: llvm-as-22 %s -o %t.bc
; RUN: llpost --passes= --dialect llvm-11 %t.bc | tee %t.ll | opt-11 -O2 -S | FileCheck %s
; RUN: test $(grep -c 'call void @llvm.sideeffect' %t.ll) = 1
; CHECK-LABEL: define void @caller
; CHECK: call void @recurse
; CHECK: call void @elsewhere
; CHECK-NOT: @returns
; CHECK: ret void
declare void @elsewhere() nounwind memory(none)
declare void @returns() nounwind willreturn memory(none)

define void @recurse(i1 %again) noinline nounwind memory(none) {
  br i1 %again, label %deeper, label %done
deeper:
  call void @recurse(i1 %again)
  br label %done
done:
  ret void
}

define void @caller(i1 %again) {
entry:
  call void @recurse(i1 %again) memory(none)
  call void @elsewhere()
  call void @returns()
  br label %loop
loop:
  br i1 %again, label %loop, label %done, !llvm.loop !0
done:
  ret void
}

!0 = distinct !{!0, !1}
!1 = !{!"llvm.loop.mustprogress"}
