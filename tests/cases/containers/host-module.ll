; With -flto the host's object is a module, and has the device code in variables. It is read as that of an ELF object is.
; RUN: split-file %s %t.d
; RUN: cd %t.d
; RUN: for name in first second; do
; RUN:   sed s/NAME/$name/ unit.ll | llvm-as-22 -o $name.bc
; RUN:   llvm-offload-binary -o $name.package --image=file=$name.bc,triple=amdgcn-amd-amdhsa,arch=gfx90a,kind=hip
; RUN: done
; RUN: for form in -emit-llvm-bc -emit-llvm; do
; RUN:   clang-22 -cc1 -triple x86_64-pc-linux-gnu $form -fembed-offload-object={first,second}.package -x ir host.ll -o lto.o
; RUN:   rm -f lib.a; llvm-ar-22 rcS lib.a lto.o
; RUN:   for input in lto.o lib.a -; do llpost link $input --target gfx90a < lto.o | FileCheck %s --implicit-check-not=@launch; done
; RUN:   llpost --passes= lto.o --target host | grep 'define void @launch'
; RUN:   not llpost link lto.o 2>&1 | grep 'several targets'
; RUN: done
; CHECK: define amdgpu_kernel void @first(
; CHECK: define amdgpu_kernel void @second(
;
; A variable that holds no package is mere data until a target is asked for.
; RUN: sed 's/c"\\10\\FF/c"\\00\\00/' lto.o > zeroed.ll
; RUN: not llpost zeroed.ll --target gfx90a 2>&1 | grep 'zeroed.ll is a damaged offload package'
; RUN: llpost --passes= zeroed.ll | grep 'define void @launch'
;
; So is machine code, which HIP embeds without -fgpu-rdc.
; RUN: llc-22 -mcpu=gfx90a -filetype=obj first.bc -o first.elf
; RUN: clang-offload-bundler-22 -type=o -targets=host-x86_64-pc-linux-gnu,hipv4-amdgcn-amd-amdhsa--gfx90a -input=/dev/null -input=first.elf -output=fatbin
; RUN: clang-22 -cc1 -triple x86_64-pc-linux-gnu -emit-llvm-bc -fcuda-include-gpubinary fatbin -x hip variable.hip -o lto.o
; RUN: not llpost link lto.o --target gfx90a 2>&1 | grep 'gfx90a).* machine code'
; RUN: llpost --passes= lto.o | grep @__hip_fatbin_wrapper

;--- unit.ll
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @NAME() {
  ret void
}

;--- variable.hip
__attribute__((device)) int counter;

;--- host.ll
target triple = "x86_64-pc-linux-gnu"

define void @launch() {
  ret void
}
