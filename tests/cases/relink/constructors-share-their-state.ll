; After a split and a link, by llpost or by LLVM, a constructor runs once, and every kernel sees what it wrote.
; RUN: split-file %s %t.d
; RUN: llpost split %t.d/unit.ll --copy-variable state -o %t.d/a
; RUN: for image in %t.d/a/*.ll; do llc-22 -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900 $image -o /dev/null; done
; RUN: llpost link %t.d/a/*.ll %t.d/main.ll | lli-22
; RUN: llvm-link-22 -S %t.d/a/*.ll %t.d/main.ll | lli-22
; Another module's constructors and variables of the same names stay apart.
; RUN: sed 's/@first/@third/; s/@second/@fourth/' %t.d/unit.ll | llpost split --copy-variable state -o %t.d/b
; RUN: llpost link %t.d/a/*.ll %t.d/b/*.ll | FileCheck %s
; CHECK: state{{.*}} = weak_odr global
; CHECK: @llvm.global_ctors = appending global [2 x
; CHECK: @llvm.global_dtors = appending global [2 x
; CHECK: state{{.*}} = weak_odr global

;--- unit.ll
@state = internal global i32 0
@llvm.global_ctors = appending global [1 x { i32, ptr, ptr }] [{ i32, ptr, ptr } { i32 1, ptr @prepare, ptr null }]
@llvm.global_dtors = appending global [1 x { i32, ptr, ptr }] [{ i32, ptr, ptr } { i32 1, ptr @finish, ptr null }]

define internal void @prepare() {
  %old = atomicrmw add ptr @state, i32 1 monotonic
  ret void
}

define internal void @finish() { ret void }

define void @first(ptr %out) "kernel" {
  %state = load i32, ptr @state
  store i32 %state, ptr %out
  ret void
}

define void @second(ptr %out) "kernel" {
  %state = load i32, ptr @state
  store i32 %state, ptr %out
  ret void
}

;--- main.ll
declare void @first(ptr)
declare void @second(ptr)

define i32 @main() {
  %slot = alloca i32
  call void @first(ptr %slot)
  %a = load i32, ptr %slot
  call void @second(ptr %slot)
  %b = load i32, ptr %slot
  %product = mul i32 %a, %b
  %is_wrong = icmp ne i32 %product, 1
  %status = zext i1 %is_wrong to i32
  ret i32 %status
}
