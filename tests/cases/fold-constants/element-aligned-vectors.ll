; With `ve`, a vector is aligned like its element, so the vector in this struct starts at byte 4.
; RUN: llpost --passes=fold-constants %s | FileCheck %s

; CHECK: ret i32 2

target datalayout = "e-ve"

@pair = constant { i32, <4 x i32> } { i32 1, <4 x i32> <i32 2, i32 3, i32 4, i32 5> }

define i32 @first_lane() {
  %lane = load i32, ptr getelementptr (i8, ptr @pair, i64 4)
  ret i32 %lane
}
