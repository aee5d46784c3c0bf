; Several returns meet in a phi, and the caller's phis name the block that now ends in its branch.
; RUN: llpost --passes=inline --keep main %s -o %t.ll && llvm-as-14 %t.ll -o /dev/null && not grep @sign %t.ll
; RUN: lli-14 %t.ll

define internal i32 @sign(i32 %x) {
  %is_negative = icmp slt i32 %x, 0
  br i1 %is_negative, label %negative, label %other
negative:
  ret i32 -1
other:
  ret i32 1
}

define i32 @main() {
entry:
  %first = call i32 @sign(i32 -5)
  br label %next
next:
  %earlier = phi i32 [ %first, %entry ]
  %second = call i32 @sign(i32 5)
  %sum = add i32 %earlier, %second
  ret i32 %sum
}
