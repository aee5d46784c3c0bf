; Clang lists the kernels that a unit's host side launches. A kernel that is not chosen leaves that list, also after a link.
; RUN: split-file %s %t && cd %t
; RUN: for unit in a b; do sed s/UNIT/$unit/g unit.ll > $unit.ll; done && llpost link a.ll b.ll -o linked.ll
; RUN: llpost --entry first_b linked.ll | FileCheck %s --implicit-check-not=define
; RUN: llpost --entry first_b --verify linked.ll | cmp - <(llpost --entry first_b linked.ll)
; CHECK: define {{.*}} @first_b(
; RUN: llpost split linked.ll -o kernels && cat kernels/*.ll | grep -c '^define' | grep -x 4
; RUN: for image in kernels/*.ll; do llc -mcpu=sm_80 $image -o image.ptx; "$PTXAS" -arch=sm_80 image.ptx -o /dev/null; done

; A typed pointer to the list states its length.
; RUN: llpost --passes= --dialect llvm-14 linked.ll -o typed.ll && llpost --entry first_b typed.ll | llvm-as-14 -o /dev/null
; RUN: llpost split typed.ll -o typed && for image in typed/*.ll; do llvm-as-14 $image -o /dev/null; done

; The link notes each kernel's source.
; RUN: llpost split --by source linked.ll -o sources && grep -c '^define.*_a(' sources/a_cu-*.ll | grep -x 2
; RUN: llpost split --by source a.ll b.ll -o direct && diff <(ls sources) <(ls direct) && cat direct/*.ll | grep -c '^define' | grep -x 4

;--- unit.ll
source_filename = "UNIT.cu"
target triple = "nvptx64-nvidia-cuda"

@__clang_gpu_used_external = internal addrspace(1) global [2 x ptr] [ptr @first_UNIT, ptr @second_UNIT]
@llvm.compiler.used = appending global [1 x ptr] [ptr addrspacecast (ptr addrspace(1) @__clang_gpu_used_external to ptr)], section "llvm.metadata"

define weak_odr ptx_kernel void @first_UNIT() { ret void }
define weak_odr ptx_kernel void @second_UNIT() { ret void }
