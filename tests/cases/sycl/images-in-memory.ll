; Only a few images are held at a time. Here 150 kernels share a function of 10,000 instructions.
; RUN: (echo 'define spir_func void @shared(ptr %out) {'; seq 10000 | sed 's/.*/store i32 1, ptr %out/'; echo 'ret void }') > %t.ll
; RUN: seq 150 | sed 's/.*/define spir_kernel void @k&(ptr %out) { call spir_func void @shared(ptr %out) ret void }/' >> %t.ll
; RUN: mkdir %t.d
; RUN: (ulimit -v 120000; llpost sycl-post-link -split=kernel --threads=1 -o %t.d/a.table %t.ll)
; RUN: llvm-dis-22 < %t.d/a_149.bc | FileCheck %s
; CHECK: define spir_kernel void @k150(
