; LLVM prints `virtualIndex: 0` for a virtual function and for no other, so bitcode agrees with its own disassembly.
; RUN: for release in 14 22; do
; RUN:   llvm-as-$release %s -o %t.bc
; RUN:   llvm-dis-$release %t.bc -o %t.ll
; RUN:   llpost diff %t.bc %t.ll
; RUN:   llpost --passes= %t.bc | FileCheck %s
; RUN: done
; CHECK: !DISubprogram(name: "first", scope: null, virtualIndex: 0, spFlags: DISPFlagVirtual)
; CHECK: !DISubprogram(name: "plain", scope: null, spFlags: 0)

!functions = !{!0, !1}

!0 = !DISubprogram(name: "first", scope: null, virtualIndex: 0, spFlags: DISPFlagVirtual)
!1 = !DISubprogram(name: "plain", scope: null, spFlags: 0)
