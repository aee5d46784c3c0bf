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
; RUN: not llpost zeroed.ll --target gfx90a 2>&1 | grep 'llvm.embedded.object. holds no offload package'
; RUN: llpost --passes= zeroed.ll | grep 'define void @launch'

;--- unit.ll
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @NAME() {
  ret void
}

;--- host.ll
target triple = "x86_64-pc-linux-gnu"

define void @launch() {
  ret void
}
