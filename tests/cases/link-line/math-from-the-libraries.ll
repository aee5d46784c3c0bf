; The math that a back end lacks comes from the device libraries of the same command, with or without --dialect.
; RUN: split-file %s %t && cd %t
; RUN: for type in half:f16 float:f32 double:f64; do sed "s/TYPE/${type%:*}/g; s/SUFFIX/${type#*:}/g" kernel.ll; done > body.ll
; RUN: sed s/KERNEL/ptx_kernel/ body.ll > nvidia.ll && sed s/KERNEL/amdgpu_kernel/ body.ll > amd.ll
; RUN: rocm=$(dirname "$(dpkg -L rocm-device-libs | grep /ocml.bc)")
; RUN: for choice in 22: 19:--dialect=llvm-19 14:--dialect=llvm-14; do
; RUN:   llpost link nvidia.ll --gpu sm_80 --device-libs "$LIBDEVICE" ${choice#*:} -o nvidia.bc 2>&1 | count 0
; RUN:   llc-${choice%:*} -O0 -mcpu=sm_80 -mattr=+ptx70 nvidia.bc -o - | FileCheck %s --implicit-check-not=.extern
; RUN:   llpost link amd.ll --gpu gfx90a --device-libs "$rocm" ${choice#*:} -o amd.bc 2>&1 | count 0
; RUN:   llc-${choice%:*} -O1 -mcpu=gfx90a -filetype=obj amd.bc -o amd.o && ld.lld -shared --no-undefined amd.o -o /dev/null
; RUN: done
; RUN: llpost link nvidia.ll --gpu sm_80 --device-libs "$LIBDEVICE" --dialect nvvm-7 -o nvvm.bc
; RUN: nvvm-compile nvvm.bc --arch compute_80 | FileCheck %s --implicit-check-not=.extern
; CHECK: .entry k_f64

; The remainder is libdevice's, and --no-inline leaves its call.
; RUN: llpost link nvidia.ll --gpu sm_80 --device-libs "$LIBDEVICE" --no-inline | FileCheck %s --check-prefix=CALLS --implicit-check-not=frem
; CALLS: call {{.*}} @__nv_fmodf(
; CALLS: call {{.*}} @__nv_fmod(

; libdevice calls an intrinsic that older releases lack.
; RUN: for dialect in "" --dialect=llvm-19; do
; RUN:   llpost link tanh.ll --gpu sm_80 --device-libs "$LIBDEVICE" $dialect | llc-19 -mcpu=sm_80 -mattr=+ptx70 | grep '^\s*tanh.approx.f32'
; RUN: done

;--- kernel.ll
define KERNEL void @k_SUFFIX(ptr addrspace(1) %out, TYPE %x, i32 %n) {
  %sin = call TYPE @llvm.sin.SUFFIX(TYPE %x)
  %cos = call TYPE @llvm.cos.SUFFIX(TYPE %sin)
  %tan = call TYPE @llvm.tan.SUFFIX(TYPE %cos)
  %asin = call TYPE @llvm.asin.SUFFIX(TYPE %tan)
  %acos = call TYPE @llvm.acos.SUFFIX(TYPE %asin)
  %atan = call TYPE @llvm.atan.SUFFIX(TYPE %acos)
  %sinh = call TYPE @llvm.sinh.SUFFIX(TYPE %atan)
  %cosh = call TYPE @llvm.cosh.SUFFIX(TYPE %sinh)
  %tanh = call TYPE @llvm.tanh.SUFFIX(TYPE %cosh)
  %exp = call TYPE @llvm.exp.SUFFIX(TYPE %tanh)
  %exp2 = call TYPE @llvm.exp2.SUFFIX(TYPE %exp)
  %exp10 = call TYPE @llvm.exp10.SUFFIX(TYPE %exp2)
  %log = call TYPE @llvm.log.SUFFIX(TYPE %exp10)
  %log2 = call TYPE @llvm.log2.SUFFIX(TYPE %log)
  %log10 = call TYPE @llvm.log10.SUFFIX(TYPE %log2)
  %pow = call TYPE @llvm.pow.SUFFIX(TYPE %log10, TYPE %x)
  %atan2 = call TYPE @llvm.atan2.SUFFIX(TYPE %pow, TYPE %x)
  %powi = call TYPE @llvm.powi.SUFFIX.i32(TYPE %atan2, i32 %n)
  %rest = frem TYPE %powi, %x
  %sincos = call { TYPE, TYPE } @llvm.sincos.SUFFIX(TYPE %rest)
  %modf = call { TYPE, TYPE } @llvm.modf.SUFFIX(TYPE %x)
  %lround = call i64 @llvm.lround.i64.SUFFIX(TYPE %x)
  store volatile { TYPE, TYPE } %sincos, ptr addrspace(1) %out
  store volatile { TYPE, TYPE } %modf, ptr addrspace(1) %out
  store volatile i64 %lround, ptr addrspace(1) %out
  ret void
}
;--- tanh.ll
declare float @__nv_fast_tanhf(float)

define ptx_kernel void @k(ptr %out, float %x) {
  %y = call float @__nv_fast_tanhf(float %x)
  store float %y, ptr %out
  ret void
}
