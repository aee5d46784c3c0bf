; With typed pointers the operands hide behind casts, and the buffer needs one of its own.
; RUN: llpost --passes=lower-spec-constants %s | llvm-as-14 | llvm-dis-14 > %t.ll
; RUN: FileCheck %s --check-prefix=NATIVE --implicit-check-not=__sycl_get < %t.ll
; RUN: llpost --passes=lower-spec-constants --spec-const-mode emulation %s | llvm-as-14 | llvm-dis-14 > %t.ll
; RUN: FileCheck %s --check-prefix=BUFFER --implicit-check-not=__sycl_get < %t.ll

; NATIVE: [[X:%.+]] = call spir_func i16 @_Z20__spirv_SpecConstantis(i32 0, i16 0)
; NATIVE: [[Y:%.+]] = call spir_func i16 @_Z20__spirv_SpecConstantis(i32 1, i16 0)
; NATIVE: [[BOTH:%.+]] = call spir_func [2 x i16] @_Z29__spirv_SpecConstantCompositess_RA2_s(i16 [[X]], i16 [[Y]])
; NATIVE: [[SIZE:%.+]] = call spir_func %Size @_Z29__spirv_SpecConstantCompositeA2_s_RSize([2 x i16] [[BOTH]])
; NATIVE: store %Size [[SIZE]], %Size* %out, align 2

; BUFFER: [[AT:%.+]] = getelementptr i8, i8 addrspace(4)* %buffer, i32 0
; BUFFER: [[CAST:%.+]] = bitcast i8 addrspace(4)* [[AT]] to %Size addrspace(4)*
; BUFFER: [[SIZE:%.+]] = load %Size, %Size addrspace(4)* [[CAST]], align 2
; BUFFER: store %Size [[SIZE]], %Size* %out, align 2

target triple = "spir64-unknown-unknown"

%Size = type { [2 x i16] }
%Id = type { %Size }

@size = private constant [5 x i8] c"size\00"
@size_id = internal addrspace(1) constant %Id zeroinitializer

declare void @_Z40__sycl_getComposite2020SpecConstantValueI4SizeE(%Size* sret(%Size), i8 addrspace(4)*, i8 addrspace(4)*, i8 addrspace(4)*)

define spir_kernel void @k(i8 addrspace(4)* %buffer, %Size* %out) {
  call void @_Z40__sycl_getComposite2020SpecConstantValueI4SizeE(%Size* sret(%Size) %out, i8 addrspace(4)* addrspacecast (i8* getelementptr inbounds ([5 x i8], [5 x i8]* @size, i64 0, i64 0) to i8 addrspace(4)*), i8 addrspace(4)* addrspacecast (i8 addrspace(1)* bitcast (%Id addrspace(1)* @size_id to i8 addrspace(1)*) to i8 addrspace(4)*), i8 addrspace(4)* %buffer)
  ret void
}
