; A module without a data layout gets its target's later. There this i64 is at byte 8; by LLVM's defaults it is at 4.
; RUN: llpost --passes=fold-constants %s | FileCheck %s
; CHECK: @use(i32 %field, i8 %byte, i32 1, i32 6)

target triple = "nvptx64-nvidia-cuda"

@record = constant { i32, i64 } { i32 1, i64 2 }
@table = constant [2 x i32] [i32 5, i32 6]

declare void @use(...)

define void @f() {
  %field = load i32, ptr getelementptr (i8, ptr @record, i64 8)
  %byte = load i8, ptr @table
  %first = load i32, ptr @record
  %element = load i32, ptr getelementptr ([2 x i32], ptr @table, i64 0, i64 1)
  call void (...) @use(i32 %field, i8 %byte, i32 %first, i32 %element)
  ret void
}
