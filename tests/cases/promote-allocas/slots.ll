; RUN: llpost --passes=promote-allocas %s | llvm-as-22 | llvm-dis-22 | FileCheck %s

declare void @escape(ptr)

; The second slot is free only once the first, which holds its address, is gone.
; CHECK-LABEL: define i32 @promoted
; CHECK-NOT: alloca
; CHECK: [[X:%.*]] = phi i32 [ {{1, %entry|2, %change}} ], [ {{1, %entry|2, %change}} ]
; CHECK-NEXT: ret i32 [[X]]
define i32 @promoted(i1 %condition) {
entry:
  %holder = alloca ptr
  %slot = alloca i32, addrspace(5)
  %generic = addrspacecast ptr addrspace(5) %slot to ptr
  store ptr %generic, ptr %holder
  store i32 1, ptr %generic
  br i1 %condition, label %change, label %done
change:
  %address = load ptr, ptr %holder
  store i32 2, ptr %address
  br label %done
done:
  %x = load i32, ptr %generic
  ret i32 %x
}

; CHECK-LABEL: define void @kept
; CHECK-COUNT-4: alloca
define void @kept(i32 %index) {
  %escapes = alloca i32
  %volatile = alloca i32
  %two_types = alloca i32
  %indexed = alloca [2 x i32]
  call void @escape(ptr %escapes)
  store volatile i32 0, ptr %volatile
  store i32 0, ptr %two_types
  %half = load i16, ptr %two_types
  %element = getelementptr i32, ptr %indexed, i32 %index
  store i32 0, ptr %element
  ret void
}

; CHECK-LABEL: define void @unoptimized
; CHECK-NEXT: alloca
define void @unoptimized() noinline optnone {
  %slot = alloca i32
  ret void
}
