; With -l, a member is taken whole if something needs one of its symbols, or if the host may use one. The order does not matter.
; RUN: split-file %s %t && cd %t && for file in *.ll; do llvm-as-22 $file; done
; RUN: llvm-ar rcs libfirst.a needed-later.bc unneeded.bc only-weakly.bc && llvm-ar rcs libsecond.a needed.bc again.bc kernel.bc variable.bc
; RUN: llpost link -lfirst main.bc -L . -l second -lm -o linked.ll --depfile linked.d
; RUN: FileCheck %s --implicit-check-not=@unneeded --implicit-check-not='define void @optional' --implicit-check-not=@beside_again < linked.ll
; RUN: grep -c 'libfirst.a\|libsecond.a\|libm.so' linked.d | grep -x 3
; CHECK-DAG: define void @needed(
; CHECK-DAG: define void @beside_needed(
; CHECK-DAG: define void @needed_later(
; CHECK-DAG: define amdgpu_kernel void @launched(
; CHECK-DAG: @looked_up = protected

; An archive that is named gives all its members, and --keep asks for one as `ld -u` does.
; RUN: llpost link libfirst.a | grep 'define void @unneeded'
; RUN: llpost link main.bc -L. -l:libfirst.a --keep unneeded | grep 'define void @unneeded'

; The first folder wins, and in it a shared library, which has its own device code.
; RUN: mkdir other && echo 'not read' > other/libsecond.so
; RUN: llpost link main.bc -Lother -L. -lsecond | grep 'declare void @needed'
; RUN: not llpost link main.bc -L. -lthird 2>&1 | grep 'cannot find -lthird: .* libthird.so or libthird.a'

; The questions take the same line.
; RUN: llpost why needed_later main.bc -L. -lfirst -lsecond | grep 'needed_later is live'
; RUN: llpost symbols main.bc -L. -lfirst -lsecond | grep launched
; RUN: llpost size main.bc needed.bc --lib libfirst.a | grep needed_later
; RUN: llpost graph main.bc needed.bc needed-later.bc | grep needed_later

;--- main.ll
target triple = "amdgcn-amd-amdhsa"
declare void @needed()
declare extern_weak void @optional()
define amdgpu_kernel void @k() {
  call void @needed()
  call void @optional()
  ret void
}
;--- needed.ll
target triple = "amdgcn-amd-amdhsa"
declare void @needed_later()
define void @needed() {
  call void @needed_later()
  ret void
}
define void @beside_needed() { ret void }
;--- again.ll
target triple = "amdgcn-amd-amdhsa"
define void @needed() { ret void }
define void @beside_again() { ret void }
;--- needed-later.ll
target triple = "amdgcn-amd-amdhsa"
define void @needed_later() { ret void }
;--- unneeded.ll
target triple = "amdgcn-amd-amdhsa"
define void @unneeded() { ret void }
;--- only-weakly.ll
target triple = "amdgcn-amd-amdhsa"
define void @optional() { ret void }
;--- kernel.ll
target triple = "amdgcn-amd-amdhsa"
define amdgpu_kernel void @launched() { ret void }
;--- variable.ll
target triple = "amdgcn-amd-amdhsa"
@looked_up = protected addrspace(1) externally_initialized global i32 0
