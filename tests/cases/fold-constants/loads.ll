; A load folds only if nothing can change what it reads: no code, no host and no later link.
; RUN: llpost --passes=fold-constants %s | llvm-as-22 | llvm-dis-22 | FileCheck %s

target datalayout = "e-i64:64"

@final = linkonce_odr constant i32 1
@record = constant { i8, i64, [2 x i16] } { i8 1, i64 2, [2 x i16] [i16 3, i16 4] }
@replaceable = weak constant i32 1
@filled_by_host = externally_initialized constant i32 1
@mutable = internal global i32 1
@declared = external constant i32

declare void @use(...)

; CHECK-LABEL: define void @folded
; CHECK-NEXT: @use(i32 1, i64 2, i16 4, i32 262147)
define void @folded() {
  %whole = load i32, ptr @final
  %by_bytes = load i64, ptr getelementptr (i8, ptr @record, i64 8)
  %place = getelementptr { i8, i64, [2 x i16] }, ptr @record, i64 0, i32 2, i64 1
  %by_fields = load i16, ptr %place
  %joined = load i32, ptr getelementptr (i8, ptr @record, i64 16)
  call void (...) @use(i32 %whole, i64 %by_bytes, i16 %by_fields, i32 %joined)
  ret void
}

; CHECK-LABEL: define void @kept
; CHECK-NEXT: %a = load
; CHECK: @use(i32 %a, i32 %b, i32 %c, i32 %d, i32 %volatile, i8 %padding, i64 %beyond)
define void @kept() {
  %a = load i32, ptr @replaceable
  %b = load i32, ptr @filled_by_host
  %c = load i32, ptr @mutable
  %d = load i32, ptr @declared
  %volatile = load volatile i32, ptr @final
  %padding = load i8, ptr getelementptr (i8, ptr @record, i64 1)
  %beyond = load i64, ptr @final
  call void (...) @use(i32 %a, i32 %b, i32 %c, i32 %d, i32 %volatile, i8 %padding, i64 %beyond)
  ret void
}
