; A stack slot whose length is a constant. Emulation leaves it alone, but the image of defaults does not.
; FLAGS: -spec-const=native -split=auto
; FLAGS: -spec-const=emulation -split=auto -generate-device-image-default-spec-consts
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-n8:16:32:64"
target triple = "spir64-unknown-unknown"

@length = private constant [7 x i8] c"length\00"
@length_id = internal constant { i64 } { i64 7 }

declare ptr @llvm.sycl.alloca.p0.p0.p0.p0.f32(ptr, ptr, ptr, float, i64)

define spir_kernel void @k(ptr %buffer) {
  %slot = call ptr @llvm.sycl.alloca.p0.p0.p0.p0.f32(ptr @length, ptr @length_id, ptr %buffer, float 0.0, i64 4)
  store float 1.0, ptr %slot
  ret void
}
