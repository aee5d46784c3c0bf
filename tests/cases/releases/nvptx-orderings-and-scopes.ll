; What LLVM 23 orders, or does for the whole system, stays so under a back end that ignores orderings and scopes.
; RUN: llvm-as-23 %s -o %t.bc
; RUN: for release in {7..22}; do
; RUN:   llpost %t.bc --dialect llvm-$release | llc-$release -mcpu=sm_70 | FileCheck %s
; RUN: done
; CHECK-LABEL: .entry released
; CHECK: membar.gl
; CHECK: atom.{{.*}}exch
; CHECK-LABEL: .entry for_the_system
; CHECK-NOT: membar
; CHECK: atom{{.*}}.sys{{.*}}add
; CHECK-LABEL: .entry acquired
; CHECK: {{ld.acquire.sys|ld.volatile.*[[:space:]]+membar.sys}}
target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @released(ptr %lock) {
  atomicrmw xchg ptr %lock, i32 0 syncscope("device") release
  ret void
}

define ptx_kernel void @for_the_system(ptr %count) {
  atomicrmw add ptr %count, i32 1 monotonic
  ret void
}

define ptx_kernel void @acquired(ptr %flag) {
  %seen = load atomic i32, ptr %flag acquire, align 4
  ret void
}
