; A pointer to an element or a field is known by the index computation, through an addrspacecast too.
; ESIMD's load and store count as plain ones. Evidence that is in conflict at first needs no second run.
; RUN: llpost --passes=unwrap-vectors %s > %t.ll
; RUN: llvm-as-22 < %t.ll | llvm-dis-22 | FileCheck %s
; RUN: llpost --passes=unwrap-vectors %t.ll | diff %t.ll -

%W = type { <4 x i32> }
%Floats = type { <4 x float> }
%Pair = type { i32, %W }

@rows = global [2 x %W] zeroinitializer

declare <4 x i32> @_Z13__esimd_vloadIiLi4EE(ptr addrspace(4))
declare void @_Z14__esimd_vstoreIiLi4EE(ptr addrspace(4), <4 x i32>)

; CHECK: <4 x i32> @copy_field(<4 x i32> %p)
define void @copy_field(ptr addrspace(4) sret(%W) %r, ptr addrspace(4) %p) {
  %v = call <4 x i32> @_Z13__esimd_vloadIiLi4EE(ptr addrspace(4) %p)
  call void @_Z14__esimd_vstoreIiLi4EE(ptr addrspace(4) %r, <4 x i32> %v)
  ret void
}

; CHECK: @row(<4 x i32> %p)
define void @row(ptr %p) {
  %v = load <4 x i32>, ptr %p
  ret void
}

; CHECK: @no_wrapper(ptr %p)
define void @no_wrapper(ptr %p) {
  %v = load <4 x i32>, ptr %p
  ret void
}

define void @either(ptr %p) {
  %v = load <4 x i32>, ptr %p
  ret void
}

define spir_kernel void @kernel(ptr %pair, ptr byval(%W) %argument) {
  %result = alloca %W
  %bare = alloca <4 x i32>
  %result.generic = addrspacecast ptr %result to ptr addrspace(4)
  %field = getelementptr %Pair, ptr %pair, i32 0, i32 1
  %field.generic = addrspacecast ptr %field to ptr addrspace(4)
  call void @copy_field(ptr addrspace(4) sret(%W) %result.generic, ptr addrspace(4) %field.generic)
  call void @row(ptr getelementptr ([2 x %W], ptr @rows, i32 0, i32 1))
  call void @no_wrapper(ptr %bare)
  ret void
}

define spir_kernel void @disagreeing(ptr byval(%W) %argument) {
  %floats = alloca %Floats
  call void @either(ptr %argument)
  call void @either(ptr %floats)
  ret void
}
