; Under the name of Intel's tool, a job that llpost refuses goes to that tool, without llpost's own flags.
; RUN: mkdir -p %t/dpcpp/bin/compiler && cd %t && tools=dpcpp/bin/compiler
; RUN: printf '#!/bin/sh\necho "took $*"\nexit ${STATUS:-0}\n' > $tools/sycl-post-link
; RUN: touch $tools/clang-linker-wrapper dpcpp/bin/icpx && chmod +x $tools/* dpcpp/bin/icpx && cp %s in.ll
; RUN: llpost install-shims with --dpcpp dpcpp && llpost install-shims without
; RUN: with/sycl-post-link -ompoffload-link-entries --threads 1 -o x.table in.ll 2> note | grep -x 'took -ompoffload-link-entries -o x.table in.ll'
; RUN: grep 'note: .*sycl-post-link takes this job: .*OpenMP offload tables' note
; RUN: PATH=$PATH:$PWD/dpcpp/bin without/sycl-post-link -a-later-flag in.ll | grep -x 'took -a-later-flag in.ll'
; RUN: { STATUS=7 with/sycl-post-link -a-later-flag in.ll || echo status $?; } | grep -x 'status 7'

; The command itself refuses, and so does a shim that was given the job by a shim.
; RUN: PATH=$PATH:$PWD/dpcpp/bin not llpost sycl-post-link -a-later-flag in.ll 2>&1 | grep 'unknown flag'
; RUN: LLPOST_HANDED_ON=1 not with/sycl-post-link -a-later-flag in.ll 2>&1 | grep 'unknown flag'

; RUN: with/sycl-post-link -S -o x.table in.ll | count 0 && grep spir_kernel x_0.ll
; RUN: with/sycl-post-link --version | grep '^llpost [0-9]'

target triple = "spir64-unknown-unknown"

define spir_kernel void @k() {
  ret void
}
