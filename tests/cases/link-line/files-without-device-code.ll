; With a target chosen, a file that has no device code for it adds nothing.
; RUN: split-file %s %t && cd %t && for file in *.ll; do llvm-as-22 $file; done
; RUN: for gpu in sm_70 sm_80 sm_90; do sed s/GPU/$gpu/g unit.ll | llvm-as-22 -o $gpu.bc; done
; RUN: pack() { for gpu in "${@:2}"; do echo --image=file=$gpu.bc,triple=nvptx64-nvidia-cuda,arch=$gpu,kind=cuda; done | xargs llvm-offload-binary -o $1; }
; RUN: pack fat.o sm_70 sm_80 && pack newer.o sm_90
; RUN: llc -filetype=obj -relocation-model=pic host.bc -o host.o && llvm-ar rcS host.a host.o host.bc
; RUN: llc -filetype=obj -relocation-model=pic finished.bc -o finished.o && ld.lld -shared finished.o -o libshared.so
; RUN: llvm-ar rcS libfinished.a finished.o && printf '/* GNU ld script */\nGROUP ( libm.so.6 )\n' > script.so
; RUN: llpost link host.o fat.o host.bc host.ll host.a libshared.so script.so --lib host.a -L. -lfinished --gpu compute_80 2>&1 | FileCheck %s --implicit-check-not=define --implicit-check-not=warning
; CHECK: define ptx_kernel void @for_sm_80(

; Code for an older GPU of NVIDIA serves a newer one.
; RUN: llpost link fat.o --gpu sm_86 | FileCheck %s --implicit-check-not=define
; RUN: llpost link fat.o newer.o --gpu sm_90 | grep -c '^define' | grep -x 2
; RUN: llpost link fat.o newer.o --gpu sm_80 2>&1 | grep 'warning: newer.o adds nothing'

; RUN: not llpost link host.o host.bc --gpu sm_80 2>&1 | grep 'no input has device code for sm_80'
; RUN: not llpost link host.o newer.o --gpu sm_80 2>&1 | grep 'no target of newer.o'
; RUN: not llpost link sm_80.bc host.o 2>&1 | grep 'host.o is an ELF file without bitcode'
; RUN: not llpost link fat.o finished.o --gpu sm_80 2>&1 | grep 'finished.o.* machine code'

;--- unit.ll
target triple = "nvptx64-nvidia-cuda"
define ptx_kernel void @for_GPU() { ret void }
;--- host.ll
target triple = "x86_64-pc-linux-gnu"
define i32 @read_input() { ret i32 1 }
;--- finished.ll
target triple = "x86_64-pc-linux-gnu"
@fatbin = constant [4 x i8] c"code", section ".nv_fatbin"
