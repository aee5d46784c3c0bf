; ModuleID = 'checksum.8a8bc9ff600f38d9-cgu.0'
source_filename = "checksum.8a8bc9ff600f38d9-cgu.0"
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

@NIBBLE_BITS = local_unnamed_addr constant [16 x i8] c"\00\01\01\02\01\02\02\03\01\02\02\03\02\03\03\04", align 1
@_ZN8checksum9BUILD_TAG17ha39ed51ac0f1f076E = constant [4 x i8] c"v1.0", align 1
@alloc_cdbdeba67b052fefbde5996b437aa24e = private unnamed_addr constant [4 x i8] c"\05\00\00\00", align 4
@vtable.0 = private unnamed_addr constant <{ [24 x i8], ptr }> <{ [24 x i8] c"\00\00\00\00\00\00\00\00\04\00\00\00\00\00\00\00\04\00\00\00\00\00\00\00", ptr @"_ZN50_$LT$checksum..Rotate$u20$as$u20$checksum..Mix$GT$3mix17h894861c48f33f2d7E" }>, align 8
@alloc_95ad9c42eb378643a854ddd0da4e4813 = private unnamed_addr constant [25 x i8] c"sources/rust/checksum.rs\00", align 1
@alloc_186534148a84dab61bcb1bd74335d9f6 = private unnamed_addr constant <{ ptr, [16 x i8] }> <{ ptr @alloc_95ad9c42eb378643a854ddd0da4e4813, [16 x i8] c"\18\00\00\00\00\00\00\00)\00\00\00\05\00\00\00" }>, align 8
@llvm.used = appending global [1 x ptr] [ptr @_ZN8checksum9BUILD_TAG17ha39ed51ac0f1f076E], section "llvm.metadata"

@unswap_halves = unnamed_addr alias i32 (i32), ptr @swap_halves

; <checksum::Rotate as checksum::Mix>::mix
; Function Attrs: mustprogress nofree norecurse nosync nounwind nonlazybind willreturn memory(argmem: read) uwtable
define internal noundef i32 @"_ZN50_$LT$checksum..Rotate$u20$as$u20$checksum..Mix$GT$3mix17h894861c48f33f2d7E"(ptr noalias noundef readonly align 4 captures(none) dereferenceable(4) %self, i32 noundef %state, i32 noundef %word) unnamed_addr #0 personality ptr @rust_eh_personality {
start:
  %_5 = load i32, ptr %self, align 4, !noundef !3
  %0 = tail call noundef i32 @llvm.fshl.i32(i32 %state, i32 %state, i32 %_5)
  %_0 = xor i32 %0, %word
  ret i32 %_0
}

; checksum::fold
; Function Attrs: noinline nounwind nonlazybind uwtable
define noundef i32 @_ZN8checksum4fold17h9ca456b870f3dc4bE(ptr noalias noundef nonnull readonly align 4 captures(address) %words.0, i64 noundef range(i64 0, 2305843009213693952) %words.1, ptr noundef nonnull align 1 %mixer.0, ptr noalias noundef readonly align 8 captures(none) dereferenceable(32) %mixer.1) unnamed_addr #1 {
start:
  %_12.idx = shl nuw nsw i64 %words.1, 2
  %_12 = getelementptr inbounds nuw i8, ptr %words.0, i64 %_12.idx
  %_192 = icmp eq i64 %words.1, 0
  br i1 %_192, label %bb3, label %bb4.lr.ph

bb4.lr.ph:                                        ; preds = %start
  %0 = getelementptr inbounds nuw i8, ptr %mixer.1, i64 24
  %1 = load ptr, ptr %0, align 8, !invariant.load !3, !nonnull !3
  br label %bb4

bb4:                                              ; preds = %bb4.lr.ph, %bb4
  %state.sroa.0.04 = phi i32 [ 0, %bb4.lr.ph ], [ %2, %bb4 ]
  %iter.sroa.0.03 = phi ptr [ %words.0, %bb4.lr.ph ], [ %_25, %bb4 ]
  %_25 = getelementptr inbounds nuw i8, ptr %iter.sroa.0.03, i64 4
  %word = load i32, ptr %iter.sroa.0.03, align 4, !noundef !3
  %2 = tail call noundef i32 %1(ptr noundef nonnull align 1 %mixer.0, i32 noundef %state.sroa.0.04, i32 noundef %word) #7
  %_19 = icmp eq ptr %_25, %_12
  br i1 %_19, label %bb3, label %bb4

bb3:                                              ; preds = %bb4, %start
  %state.sroa.0.0.lcssa = phi i32 [ 0, %start ], [ %2, %bb4 ]
  ret i32 %state.sroa.0.0.lcssa
}

; Function Attrs: nounwind nonlazybind uwtable
define noundef i32 @checksum(ptr noalias noundef readonly align 4 captures(address) dereferenceable(32) %words) unnamed_addr #2 {
start:
; call checksum::fold
  %_0 = tail call noundef i32 @_ZN8checksum4fold17h9ca456b870f3dc4bE(ptr noalias noundef nonnull readonly align 4 captures(address, read_provenance) %words, i64 noundef 8, ptr noundef nonnull align 1 @alloc_cdbdeba67b052fefbde5996b437aa24e, ptr noalias noundef readonly align 8 captures(address, read_provenance) dereferenceable(32) @vtable.0) #8
  ret i32 %_0
}

; Function Attrs: nounwind nonlazybind uwtable
define noundef i8 @nibble_bits(i64 noundef %nibble) unnamed_addr #2 {
start:
  %_3 = icmp ult i64 %nibble, 16
  br i1 %_3, label %bb1, label %panic

bb1:                                              ; preds = %start
  %0 = getelementptr inbounds nuw i8, ptr @NIBBLE_BITS, i64 %nibble
  %_0 = load i8, ptr %0, align 1, !noundef !3
  ret i8 %_0

panic:                                            ; preds = %start
; call core::panicking::panic_bounds_check
  tail call void @_RNvNtCsgEmfK2I1SDS_4core9panicking18panic_bounds_check(i64 noundef %nibble, i64 noundef 16, ptr noalias noundef readonly align 8 captures(address, read_provenance) dereferenceable(24) @alloc_186534148a84dab61bcb1bd74335d9f6) #9
  unreachable
}

; Function Attrs: mustprogress nofree norecurse nosync nounwind nonlazybind willreturn memory(none) uwtable
define noundef i32 @swap_halves(i32 noundef %word) unnamed_addr #3 personality ptr @rust_eh_personality {
start:
  %0 = tail call noundef i32 @llvm.fshl.i32(i32 %word, i32 %word, i32 16)
  ret i32 %0
}

; Function Attrs: nonlazybind
declare i32 @rust_eh_personality(...) unnamed_addr #4

; Function Attrs: mustprogress nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none)
declare i32 @llvm.fshl.i32(i32, i32, i32) #5

; core::panicking::panic_bounds_check
; Function Attrs: cold minsize noinline noreturn nounwind nonlazybind optsize uwtable
declare void @_RNvNtCsgEmfK2I1SDS_4core9panicking18panic_bounds_check(i64 noundef, i64 noundef, ptr noalias noundef readonly align 8 captures(address, read_provenance) dereferenceable(24)) unnamed_addr #6

attributes #0 = { mustprogress nofree norecurse nosync nounwind nonlazybind willreturn memory(argmem: read) uwtable "probe-stack"="inline-asm" "target-cpu"="x86-64" }
attributes #1 = { noinline nounwind nonlazybind uwtable "probe-stack"="inline-asm" "target-cpu"="x86-64" }
attributes #2 = { nounwind nonlazybind uwtable "probe-stack"="inline-asm" "target-cpu"="x86-64" }
attributes #3 = { mustprogress nofree norecurse nosync nounwind nonlazybind willreturn memory(none) uwtable "probe-stack"="inline-asm" "target-cpu"="x86-64" }
attributes #4 = { nonlazybind "target-cpu"="x86-64" }
attributes #5 = { mustprogress nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none) }
attributes #6 = { cold minsize noinline noreturn nounwind nonlazybind optsize uwtable "probe-stack"="inline-asm" "target-cpu"="x86-64" }
attributes #7 = { inlinehint nounwind }
attributes #8 = { noinline nounwind }
attributes #9 = { noinline noreturn nounwind }

!llvm.module.flags = !{!0, !1}
!llvm.ident = !{!2}

!0 = !{i32 8, !"PIC Level", i32 2}
!1 = !{i32 2, !"RtLibUseGOT", i32 1}
!2 = !{!"rustc version 1.95.0 (59807616e 2026-04-14)"}
!3 = !{}
