; A member from an offloading language is taken for any new symbol that is not hidden, unless every user has its own copy.
; RUN: split-file %s %t && cd %t && for file in *.ll; do llvm-as-22 $file; done
; RUN: pack() { llvm-offload-binary -o $1.o --image=file=$1.bc,triple=nvptx64-nvidia-cuda,arch=sm_80$2; }
; RUN: for unit in main exported hidden inline; do pack $unit ,kind=openmp; done; pack kindless
; RUN: llvm-ar rcS libunits.a exported.o hidden.o inline.o kindless.o
; RUN: llpost link main.o -L. -lunits --target sm_80 | FileCheck %s --implicit-check-not=define
; CHECK: define ptx_kernel void @k(
; CHECK: define void @exported(

; The host's code alone may lead to all the device code.
; RUN: llc -filetype=obj host.bc -o host.o && llpost link host.o -L. -lunits --target sm_80 | grep @exported

;--- main.ll
target triple = "nvptx64-nvidia-cuda"
define ptx_kernel void @k() { ret void }
;--- exported.ll
target triple = "nvptx64-nvidia-cuda"
define void @exported() { ret void }
;--- hidden.ll
target triple = "nvptx64-nvidia-cuda"
define hidden void @hidden() { ret void }
;--- inline.ll
target triple = "nvptx64-nvidia-cuda"
define linkonce_odr void @inline() unnamed_addr { ret void }
;--- kindless.ll
target triple = "nvptx64-nvidia-cuda"
define void @kindless() { ret void }
;--- host.ll
target triple = "x86_64-pc-linux-gnu"
define void @main() { ret void }
