; RUN: llpost --passes=fold-constants %s | llvm-as-22 | llvm-dis-22 | FileCheck %s

@target = global ptr blockaddress(@addressed, %never)

declare void @effect()
declare i32 @pure() memory(none) nounwind willreturn
declare i32 @may_hang() memory(none) nounwind
declare i32 @ballot() memory(none) nounwind willreturn convergent

; The value is constant only because the branch that would change it is not taken.
; CHECK-LABEL: define i32 @loop
; CHECK-NOT: phi
; CHECK: ret i32 1
define i32 @loop(i1 %again) {
entry:
  br label %head
head:
  %x = phi i32 [ 1, %entry ], [ %next, %latch ]
  %is_one = icmp eq i32 %x, 1
  br i1 %is_one, label %latch, label %change
change:
  br label %latch
latch:
  %next = phi i32 [ %x, %head ], [ 2, %change ]
  br i1 %again, label %head, label %done
done:
  ret i32 %x
}

; Two cases led to one block, and one edge is left of them.
; CHECK-LABEL: define i32 @cases
; CHECK: phi i32 [ 1, %choose ], [ %other, %entry ]{{$}}
define i32 @cases(i1 %skip, i32 %other) {
entry:
  br i1 %skip, label %join, label %choose
choose:
  switch i32 2, label %default [ i32 1, label %join
                                 i32 2, label %join ]
default:
  br label %join
join:
  %x = phi i32 [ 1, %choose ], [ 1, %choose ], [ 3, %default ], [ %other, %entry ]
  ret i32 %x
}

; CHECK-LABEL: define void @addressed
; CHECK: never:
; CHECK-NEXT: unreachable
define void @addressed() {
  ret void
never:
  call void @effect()
  ret void
}

; CHECK-LABEL: define void @unused
; CHECK-NEXT: @may_hang
; CHECK-NEXT: @ballot
; CHECK-NEXT: load volatile
; CHECK-NEXT: ret void
define void @unused(ptr %p) {
  %a = call i32 @pure()
  %b = call i32 @may_hang()
  %c = call i32 @ballot()
  %d = load volatile i32, ptr %p
  %e = load i32, ptr %p
  ret void
}

; No convergent call may come ahead of a loop's token in its block.
; CHECK-LABEL: define void @tokens
; CHECK: once:
define void @tokens() convergent {
  %outer = call token @llvm.experimental.convergence.entry()
  br label %once
once:
  %inner = call token @llvm.experimental.convergence.loop() [ "convergencectrl"(token %outer) ]
  %votes = call i32 @ballot() [ "convergencectrl"(token %inner) ]
  br i1 false, label %once, label %done
done:
  ret void
}
