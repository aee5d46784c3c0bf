; Slots that are copied, zeroed, read by lanes and read as another type become values, and the program prints the same.
; One whose accesses overlap in part stays in memory.
; RUN: lli-22 -O0 %s > %t.before
; RUN: llpost --keep=main --passes=lower-esimd %s > %t.ll
; RUN: lli-22 -O0 %t.ll | diff %t.before -
; RUN: FileCheck %s --implicit-check-not=alloca --implicit-check-not=llvm.mem < %t.ll
; CHECK: %overlapped = alloca i64
target datalayout = "e-i64:64"

%padded = type { i8, i32, <4 x i16>, float }

@format = private constant [22 x i8] c"%d %d %d %d %d %d %d\0A\00"

declare i32 @printf(ptr, ...)
declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)
declare void @llvm.memset.p0.i64(ptr, i8, i64, i1)

define i32 @main(i32 %count) !sycl_explicit_simd !0 {
  %first = alloca %padded
  %second = alloca %padded
  %overlapped = alloca i64
  call void @llvm.memset.p0.i64(ptr %first, i8 0, i64 20, i1 false)
  %number = getelementptr %padded, ptr %first, i32 0, i32 1
  store i32 %count, ptr %number
  %vector = getelementptr %padded, ptr %first, i32 0, i32 2
  %lanes = bitcast <2 x i32> <i32 131073, i32 262147> to <4 x i16>
  %turned = shufflevector <4 x i16> %lanes, <4 x i16> zeroinitializer, <4 x i32> <i32 3, i32 4, i32 1, i32 0>
  store <4 x i16> %turned, ptr %vector
  %lane = getelementptr i16, ptr %vector, i32 1
  store i16 77, ptr %lane
  %real = getelementptr %padded, ptr %first, i32 0, i32 3
  store float 1.5, ptr %real
  call void @llvm.memcpy.p0.p0.i64(ptr %second, ptr %first, i64 20, i1 false)

  %byte = load i8, ptr %second
  %a = zext i8 %byte to i32
  %at4 = getelementptr i8, ptr %second, i32 4
  %b = load i32, ptr %at4
  %at8 = getelementptr i8, ptr %second, i32 8
  %lane0 = load i16, ptr %at8
  %c = zext i16 %lane0 to i32
  %at10 = getelementptr i8, ptr %second, i32 10
  %lane1 = load i16, ptr %at10
  %d = zext i16 %lane1 to i32
  %at12 = getelementptr i8, ptr %second, i32 12
  %lane2 = load i16, ptr %at12
  %e = zext i16 %lane2 to i32
  %at16 = getelementptr i8, ptr %second, i32 16
  %f = load i32, ptr %at16

  store i64 72623859790382856, ptr %overlapped
  %middle = getelementptr i8, ptr %overlapped, i32 2
  %g = load i32, ptr %middle, align 1
  call i32 (ptr, ...) @printf(ptr @format, i32 %a, i32 %b, i32 %c, i32 %d, i32 %e, i32 %f, i32 %g)
  ret i32 0
}

!0 = !{}
