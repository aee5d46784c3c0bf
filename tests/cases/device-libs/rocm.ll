; A folder like ROCm's, whose libraries read only two of the constants.
; RUN: split-file %s %t && cd %t && mkdir -p rocm/amdgcn/bitcode
; RUN: for name in oc*.ll; do llvm-as-19 $name -o rocm/amdgcn/bitcode/${name/.ll/.bc}; done
; RUN: llpost link kernel.ll --device-libs rocm --gpu gfx90a:xnack- -v 2>messages | llvm-as-19 | llvm-dis-19 | FileCheck %s --implicit-check-not=__oclc
; RUN: FileCheck %s --check-prefix=FILES < messages
; FILES: device library: rocm/amdgcn/bitcode/ocml.bc
; FILES-NEXT: ockl.bc
; FILES-NEXT: oclc_finite_only_off.bc
; FILES-NEXT: oclc_isa_version_90a.bc
; CHECK: define amdgpu_kernel void @kernel(ptr %p) #[[KERNEL:[0-9]+]]
; CHECK-NEXT: call i32 @__ockl_isa()
; CHECK-NEXT: call void @llvm.trap()
; CHECK: define internal i32 @__ockl_isa() #[[LIBRARY:[0-9]+]]
; CHECK-NEXT: ret i32 9010
; CHECK: #[[KERNEL]] = { "target-cpu"="gfx90a" "target-features"="+dpp,-xnack" }
; CHECK: #[[LIBRARY]] = { noinline "target-cpu"="gfx90a" "target-features"="+dpp,-xnack" }

; RUN: not llpost link kernel.ll --device-libs rocm --gpu gfx90a --finite-math 2>&1 | FileCheck %s --check-prefix=MISSING
; RUN: not llpost link kernel.ll --device-libs rocm --gpu gfx906 2>&1 | FileCheck %s --check-prefix=OTHER
; RUN: not llpost link kernel.ll --device-libs rocm --gpu sm_80 2>&1 | FileCheck %s --check-prefix=VENDOR
; RUN: not llpost link kernel.ll --device-libs rocm --gpu gfx90a --wavefront-size 32 2>&1 | FileCheck %s --check-prefix=WAVE
; RUN: not llpost link kernel.ll --gpu gfx90a 2>&1 | FileCheck %s --check-prefix=UNDEFINED
; MISSING: gfx90a needs the device library rocm/amdgcn/bitcode/oclc_finite_only_on.bc, which is missing
; OTHER: kernel.ll was compiled for gfx90a, not for gfx906
; VENDOR: kernel.ll has the target triple "amdgcn-amd-amdhsa", not one for sm_80
; WAVE: gfx90a has no wavefront size 32
; UNDEFINED: `__ocml_check`, needed through kernel

;--- kernel.ll
target triple = "amdgcn-amd-amdhsa"
declare void @__ocml_check()
declare i32 @__ockl_isa()
define amdgpu_kernel void @kernel(ptr %p) "target-cpu"="gfx90a" "target-features"="+dpp" {
  %isa = call i32 @__ockl_isa()
  call void @__ocml_check()
  store i32 %isa, ptr %p
  ret void
}

;--- ocml.ll
@__oclc_finite_only_opt = external addrspace(4) constant i8
declare void @llvm.trap()
define linkonce_odr protected void @__ocml_check() {
  %choice = load i8, ptr addrspace(4) @__oclc_finite_only_opt
  %is_finite = trunc i8 %choice to i1
  br i1 %is_finite, label %done, label %check
check:
  call void @llvm.trap()
  br label %done
done:
  ret void
}

;--- ockl.ll
@__oclc_ISA_version = external addrspace(4) constant i32
define i32 @__ockl_isa() noinline {
  %version = load i32, ptr addrspace(4) @__oclc_ISA_version
  ret i32 %version
}

;--- oclc_finite_only_off.ll
@__oclc_finite_only_opt = linkonce_odr hidden addrspace(4) constant i8 0

;--- oclc_isa_version_90a.ll
@__oclc_ISA_version = linkonce_odr hidden addrspace(4) constant i32 9010
