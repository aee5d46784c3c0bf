; What the outside, or another function, relies on keeps its signature. The rest becomes internal as it changes.
; RUN: llpost --passes=unwrap-vectors %s | llvm-as-22 | llvm-dis-22 | FileCheck %s --check-prefixes=CHECK,CLOSED
; RUN: llpost --passes=unwrap-vectors --library %s | llvm-as-22 | llvm-dis-22 | FileCheck %s --check-prefixes=CHECK,OPEN

target triple = "x86_64-unknown-linux-gnu"

%W = type { <8 x i32> }
%Packed = type <{ <8 x i32> }>

; CHECK: @packed = global %Packed
@packed = global %Packed zeroinitializer
@table = global ptr @address_taken

; CHECK: @_Z13__spirv_Thing(ptr sret(%W))
; CHECK: @__devicelib_thing(ptr byval(%W))
; CHECK: @ordinary(ptr byval(<8 x i32>))
declare void @_Z13__spirv_Thing(ptr sret(%W))
declare void @__devicelib_thing(ptr byval(%W))
declare void @ordinary(ptr byval(%W))

; CHECK: @kernel(ptr byval(%W) %p)
define spir_kernel void @kernel(ptr byval(%W) %p) {
  call void @other_registers(ptr %p)
  ret void
}

; CLOSED: define internal <8 x i32> @exported(<8 x i32> %v)
; OPEN: define hidden %W @exported(%W %v)
define hidden %W @exported(%W %v) {
  ret %W %v
}

; CHECK: @address_taken(%W %v)
define internal void @address_taken(%W %v) {
  ret void
}

; CHECK: @variadic(%W %v, ...)
define internal void @variadic(%W %v, ...) {
  ret void
}

; CHECK: @jumps(%W %v)
define internal void @jumps(%W %v) {
  musttail call void @jumps(%W %v)
  ret void
}

; With AVX the vector would be expected in one register, and its caller would pass it in two.
; CHECK: @other_registers(ptr %p)
define internal void @other_registers(ptr %p) "target-features"="+avx" {
  %v = load %W, ptr %p
  ret void
}
