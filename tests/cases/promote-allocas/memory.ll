; Memory grows with the function: not with slots times edges, nor with the sum of its dominance frontiers.
; Each case of a switch has a local of its own.
; RUN: (echo 'define void @f(ptr %out, i32 %x, i1 %c) {'; seq 4000 | sed 's/.*/%a& = alloca i32/'; echo 'switch i32 %x, label %end ['; seq 4000 | sed 's/.*/i32 &, label %c&/'; echo ']') > %t.ll
; RUN: seq 4000 | sed 's/.*/c&: br i1 %c, label %y&, label %n& y&: store i32 1, ptr %a& br label %j& n&: store i32 2, ptr %a& br label %j& j&: %v& = load i32, ptr %a& store i32 %v&, ptr %out br label %end/' >> %t.ll
; RUN: echo 'end: ret void }' >> %t.ll
; Loops lie inside each other, and the innermost stores.
; RUN: (echo 'define i32 @g(i1 %c) { %a = alloca i32'; seq 10000 | sed 's/.*/br label %h& h&:/'; echo 'store i32 1, ptr %a'; seq 10000 -1 1 | sed 's/.*/br i1 %c, label %h&, label %e& e&:/'; echo '%v = load i32, ptr %a ret i32 %v }') >> %t.ll
; RUN: (ulimit -v 300000; llpost --threads 1 --passes=promote-allocas %t.ll -o %t.out.ll)
; RUN: FileCheck %s --implicit-check-not=alloca < %t.out.ll
; CHECK-COUNT-4000: phi i32 [ 1,
; CHECK: ret i32 1
