; A kernel's denormal modes and its limit of work-items are the same under the back end of every release.
; RUN: split-file %s %t
; RUN: llvm-as-23 %t/amd.ll -o %t/amd.bc
; RUN: llvm-as-23 %t/nvidia.ll -o %t/nvidia.bc
; RUN: for release in {8..22}; do
; RUN:   llpost %t/amd.bc --dialect llvm-$release | llc-$release -mcpu=gfx900 | FileCheck %s --check-prefix=AMD
; RUN: done
; RUN: llpost %t/amd.bc --dialect llvm-7 | llc-7 -mcpu=gfx900 | FileCheck %s --check-prefix=OLDEST
; RUN: for release in {7..22}; do
; RUN:   llpost %t/nvidia.bc --dialect llvm-$release | llc-$release -mcpu=sm_70 | FileCheck %s --check-prefix=NVIDIA
; RUN: done
;
; They also survive the way back up from the releases that say them by features.
; RUN: llpost %t/amd.bc --dialect llvm-10 --emit bc | llpost --dialect llvm-22 | llc-22 -mcpu=gfx900 | FileCheck %s --check-prefix=AMD
; RUN: llpost %t/nvidia.bc --dialect llvm-10 | llpost --dialect llvm-22 | llc-22 -mcpu=sm_70 | FileCheck %s --check-prefix=NVIDIA

; AMD: .amdhsa_kernel keeps
; AMD: .amdhsa_float_denorm_mode_32 3
; AMD-NEXT: .amdhsa_float_denorm_mode_16_64 3
; AMD: .amdhsa_kernel flushes_floats
; AMD: .amdhsa_float_denorm_mode_32 0
; AMD-NEXT: .amdhsa_float_denorm_mode_16_64 3
; AMD: .amdhsa_kernel flushes_all
; AMD: .amdhsa_float_denorm_mode_32 0
; AMD-NEXT: .amdhsa_float_denorm_mode_16_64 0
; AMD-COUNT-3: .max_flat_workgroup_size: 1024

; OLDEST: float_mode = 240
; OLDEST: float_mode = 192
; OLDEST: float_mode = 0
; OLDEST-COUNT-3: MaxFlatWorkGroupSize: 1024

; NVIDIA: .entry keeps
; NVIDIA: mul.rn.f32
; NVIDIA: .entry flushes
; NVIDIA: mul.rn.ftz.f32

;--- amd.ll
target triple = "amdgpu9.00-amd-amdhsa"

define amdgpu_kernel void @keeps() { ret void }
define amdgpu_kernel void @flushes_floats() denormal_fpenv(float: preservesign) { ret void }
define amdgpu_kernel void @flushes_all() denormal_fpenv(preservesign) { ret void }

;--- nvidia.ll
target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @keeps(ptr %out, float %x) {
  %square = fmul float %x, %x
  store float %square, ptr %out
  ret void
}

define ptx_kernel void @flushes(ptr %out, float %x) denormal_fpenv(float: preservesign) {
  %square = fmul float %x, %x
  store float %square, ptr %out
  ret void
}
