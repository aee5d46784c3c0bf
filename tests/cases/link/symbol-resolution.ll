; The strongest definition wins wherever it stands, and takes the strictest visibility. Clashing locals are renamed,
; and a local yields its name to a visible symbol. An alias keeps the body that it was written for.
; RUN: split-file %s %t.d
; RUN: llpost link %t.d/a.ll %t.d/b.ll | llvm-as-22 | llvm-dis-22 > %t.ll
; RUN: FileCheck %s < %t.ll
; RUN: lli-22 %t.ll
; CHECK-DAG: @buffer = common global [8 x i8] zeroinitializer, align 16
; CHECK-DAG: define hidden i32 @pick()
; CHECK-DAG: define i32 @shadowed()
; CHECK-DAG: define weak i32 @stronger()

;--- a.ll
@buffer = common global [2 x i8] zeroinitializer, align 16
@count = internal global i32 1
@original = alias i32 (), ptr @pick

declare i32 @other()

define weak hidden i32 @pick() {
  ret i32 10
}

define linkonce i32 @stronger() {
  ret i32 -1
}

define internal i32 @shadowed() {
  ret i32 100
}

define i32 @main() {
  %1 = load i32, ptr @count
  %2 = call i32 @original()
  %3 = call i32 @pick()
  %4 = call i32 @shadowed()
  %5 = call i32 @other()
  %6 = call i32 @stronger()
  %7 = add i32 %1, %2
  %8 = add i32 %7, %3
  %9 = add i32 %8, %4
  %10 = add i32 %9, %5
  %11 = add i32 %10, %6
  %12 = icmp ne i32 %11, 1333
  %13 = zext i1 %12 to i32
  ret i32 %13
}

;--- b.ll
@buffer = common global [8 x i8] zeroinitializer, align 1
@count = internal global i32 2

define i32 @pick() unnamed_addr {
  ret i32 20
}

define weak i32 @stronger() {
  ret i32 1000
}

define i32 @shadowed() {
  ret i32 200
}

define i32 @other() {
  %1 = load i32, ptr @count
  %2 = call i32 @shadowed()
  %3 = add i32 %1, %2
  ret i32 %3
}
