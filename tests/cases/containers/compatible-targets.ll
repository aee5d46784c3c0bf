; A target takes every part that serves it, by the rules of clang's target ids, and leaves out none that could be meant.
; RUN: split-file %s %t.d
; RUN: cd %t.d
; RUN: for name in on off any other generic; do sed s/NAME/$name/ unit.ll | llvm-as-22 -o $name.bc; done
; RUN: amd=amdgcn-amd-amdhsa
; RUN: bundle() { clang-offload-bundler-22 -type=bc -output=$1 -targets=host-x86_64-pc-linux-gnu,$2 -input=/dev/null "${@:3}"; }
; RUN: bundle both.o hip-$amd--gfx90a:xnack+,hip-$amd--gfx90a:xnack- -input=on.bc -input=off.bc
; RUN: bundle on.o hip-$amd--gfx90a:xnack+ -input=on.bc
; RUN: bundle off.o hip-$amd--gfx90a:xnack- -input=off.bc
; RUN: bundle any.o hipv4-$amd--gfx90a -input=any.bc
; RUN: bundle other.o hip-$amd--gfx900 -input=other.bc
; RUN: llvm-offload-binary -o generic.o --image=file=generic.bc,triple=$amd,arch=generic,kind=hip
; RUN: llvm-ar-22 rcS lib.a both.o any.o other.o generic.o
; RUN: kernels() { llpost link "$@" | sed -n 's/^define.*@\(.*\)(.*/\1/p' | sort | xargs; }
; RUN: test "$(kernels lib.a --target gfx90a:xnack+)" = 'any generic on'
; RUN: test "$(kernels lib.a --target gfx90a:xnack-:sramecc+)" = 'any generic off'
; RUN: test "$(kernels lib.a --target xnack-)" = 'any generic off'
; RUN: test "$(kernels lib.a --target 900)" = 'generic other'
; RUN: test "$(kernels both.o any.o generic.o --target gfx90a:xnack+)" = 'any generic on'
; RUN: test "$(kernels on.o any.o --target gfx90)" = 'any on'
;
; RUN: not llpost link lib.a --target gfx90a 2>&1 | grep 'lib.a(both.o).* more exact target'
; RUN: not llpost link lib.a --target gfx90 2>&1 | grep 'several targets'
; RUN: not llpost link off.o --target gfx90a:xnack+ 2>&1 | grep 'no target of off.o'
; RUN: not llpost link any.o other.o --target gfx90 2>&1 | grep 'any.o gives code for gfx90a, but other.o for gfx900'
; RUN: not llpost link on.o --lib off.o --target gfx90a 2>&1 | grep 'but off.o for gfx90a:xnack-'

;--- unit.ll
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @NAME() {
  ret void
}
