; A byval argument is copied, slots go to the entry block, and `tail` no longer holds once the slots are the caller's.
; RUN: llpost --passes=inline --keep caller %s | llvm-as-22 | llvm-dis-22 | FileCheck %s
; Without a data layout the size of the copy is not known.
; RUN: grep -v '^target' %s | llpost --passes=inline --keep caller | FileCheck %s --check-prefix=UNKNOWN
; UNKNOWN: call void @callee(

target datalayout = "e-i64:64"

%pair = type { i32, i64 }

declare void @use(ptr, ptr)

; CHECK-LABEL: define void @caller
; CHECK-NEXT: entry:
; CHECK-NEXT: [[COPY:%.*]] = alloca %pair, align 8
; CHECK-NEXT: [[SLOT:%.*]] = alloca [64 x i8]
; CHECK: loop:
; CHECK-NEXT: @llvm.memcpy.p0.p0.i64(ptr align 8 [[COPY]], ptr align 1 %argument, i64 16, i1 false)
; CHECK-NEXT: @llvm.lifetime.start.p0(ptr [[SLOT]])
; CHECK-NEXT: store i32 0, ptr [[COPY]]
; CHECK-NEXT: {{^}}  call void @use(ptr [[SLOT]], ptr [[COPY]])
; CHECK-NEXT: {{^}}  call void @use(ptr null, ptr null)
; CHECK-NEXT: @llvm.lifetime.end.p0(ptr [[SLOT]])
define void @caller(ptr %argument) {
entry:
  br label %loop
loop:
  call void @callee(ptr byval(%pair) %argument)
  br label %loop
}

define internal void @callee(ptr byval(%pair) %own) {
  %slot = alloca [64 x i8]
  store i32 0, ptr %own
  call void @use(ptr %slot, ptr %own)
  tail call void @use(ptr null, ptr null)
  ret void
}
