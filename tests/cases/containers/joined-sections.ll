; A linker joins the sections of its inputs. Every bundle and package of such a section is read, and one that is zeroed,
; cut off or machine code is an error.
; RUN: split-file %s %t.d
; RUN: cd %t.d
; RUN: for name in first second; do sed s/NAME/$name/ unit.ll | llvm-as-22 -o $name.bc; done
; RUN: llc-22 -mcpu=gfx90a -filetype=obj second.bc -o machine.bc
; RUN: join() { echo ".section $1,\"a\"; .incbin \"first.part\"; .p2align $2; .incbin \"$3\"" | llvm-mc -triple=x86_64-linux -filetype=obj -o joined.o; }
; RUN: check() {
; RUN:   join $1 $2 second.part; llpost joined.o | FileCheck %s
; RUN:   tr -c '\0' '\0' < second.part > bad; join $1 $2 bad; not llpost joined.o 2>&1 | grep 'joined.o is a damaged'
; RUN:   head -c -40 second.part > bad; join $1 $2 bad; not llpost joined.o 2>&1 | grep 'cut off'
; RUN:   join $1 $2 machine.part; not llpost joined.o 2>&1 | grep 'gfx90a).* machine code'
; RUN: }
; RUN: for how in -compress=false -compress; do
; RUN:   for name in first second machine; do clang-offload-bundler-22 -type=bc $how -targets=host-x86_64-pc-linux-gnu,hipv4-amdgcn-amd-amdhsa--gfx90a -input=/dev/null -input=$name.bc -output=$name.part; done
; RUN:   check .hip_fatbin 12
; RUN: done
; RUN: for name in first second machine; do llvm-offload-binary -o $name.part --image=file=$name.bc,triple=amdgcn-amd-amdhsa,arch=gfx90a,kind=hip; done
; RUN: check .llvm.offloading 3
; CHECK: define amdgpu_kernel void @first(
; CHECK: define amdgpu_kernel void @second(

;--- unit.ll
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @NAME() {
  ret void
}
