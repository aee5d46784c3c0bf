; An initializer that is no longer a constant is stored by a constructor, which runs before the others.
; RUN: llpost --passes= --verify --dialect llvm-22 %s 2> %t.log | lli-22
; RUN: grep 'stored by a constructor' %t.log

@target = global i64 0, align 8
@remainder = constant i64 urem (i64 add (i64 ptrtoint (i64* @target to i64), i64 40), i64 add (i64 ptrtoint (i64* @target to i64), i64 33))
@llvm.global_ctors = appending global [1 x { i32, void ()*, i8* }] [{ i32, void ()*, i8* } { i32 65535, void ()* @copy, i8* null }]

define void @copy() {
  %value = load i64, i64* @remainder
  store i64 %value, i64* @target
  ret void
}

define i32 @main() {
  %value = load i64, i64* @target
  %is_wrong = icmp ne i64 %value, 7
  %status = zext i1 %is_wrong to i32
  ret i32 %status
}
