; One of each record that LLVM 7 has. Every later release reads this text too.
source_filename = "records.c"
target datalayout = "e-i64:64-n32:64"
target triple = "x86_64-unknown-linux-gnu"

module asm "first:"
module asm "  nop"

%list = type { i32, %list*, %pair }
%pair = type <{ i8, double }>
%hidden = type opaque
%0 = type { <2 x half>, [0 x i8] }

$shared = comdat any
$largest = comdat largest

@text = private unnamed_addr constant [6 x i8] c"hello\00", align 1
@bytes = internal constant [3 x i8] c"\FF\00\01", section "data"
@head = global %list { i32 -7, %list* @head, %pair <{ i8 1, double -0.0 }> }, comdat($shared), !note !0
@handle = external addrspace(3) externally_initialized global %hidden* #0
@0 = weak_odr protected thread_local(initialexec) global %0 zeroinitializer, comdat($largest)
@largest = common dso_local global i64 0
@wide = global { i1, i7, i64, i65, i200 } { i1 true, i7 -64, i64 -9223372036854775808, i65 -1, i200 340282366920938463463374607431768211457 }
@floats = global { half, float, x86_fp80, fp128, ppc_fp128 } { half 0xH7E01, float 0x7FF8000020000000, x86_fp80 0xK4000C90FDAA22168C235, fp128 0xL00000000000000013FFF000000000000, ppc_fp128 0xM3FF00000000000000000000000000001 }
@data = global { [2 x i16], <4 x float>, <2 x i1>, [2 x i32] } { [2 x i16] [i16 -1, i16 2], <4 x float> <float 1.0, float 1.0, float 1.0, float 1.0>, <2 x i1> <i1 true, i1 false>, [2 x i32] [i32 undef, i32 1] }
@offset = global i64 sub (i64 ptrtoint (i8* getelementptr inbounds ([6 x i8], [6 x i8]* @text, i64 0, i64 2) to i64), i64 ptrtoint (i64* @largest to i64))
@label = global i8* blockaddress(@flow, %done)

@other = hidden alias i8, i8* getelementptr ([6 x i8], [6 x i8]* @text, i64 0, i64 1)
@chosen = ifunc void (), void ()* ()* @resolve

define void ()* @resolve() {
  ret void ()* null
}

declare extern_weak i32 @personality(...)
declare !note !0 zeroext i8 @variadic(i8* nonnull dereferenceable(8), ...) #1

define fastcc i32 @flow(i32 %count, i8* %where) section "code" comdat($shared) align 16 gc "shadow-stack" prefix i32 7 personality i32 (...)* @personality !note !0 {
entry:
  br label %loop
late:
  %early = add nuw nsw i32 %next, 1
  switch i32 %early, label %done [ i32 1, label %loop  i32 -5, label %jump ]
loop:
  %index = phi i32 [ 0, %entry ], [ %early, %late ]
  %next = sdiv exact i32 %index, 3
  %more = icmp slt i32 %next, %count
  br i1 %more, label %late, label %call, !note !1
jump:
  indirectbr i8* %where, [label %done]
call:
  %byte = invoke zeroext i8 (i8*, ...) @variadic(i8* %where, double 1.5) #1 [ "tag"(i32 %next) ] to label %done unwind label %caught
caught:
  %error = landingpad { i8*, i32 } cleanup catch i8* null filter [0 x i8*] zeroinitializer
  resume { i8*, i32 } %error
done:
  ret i32 %next
}

define float @values(<4 x float> %v, { i32, [2 x float] } %s, i32* %p, i8* %list) {
  %slots = alloca i16, i64 3, align 64
  %1 = extractelement <4 x float> %v, i8 1
  %2 = insertelement <4 x float> %v, float %1, i32 0
  %3 = shufflevector <4 x float> %2, <4 x float> undef, <2 x i32> <i32 3, i32 undef>
  %4 = insertvalue { i32, [2 x float] } %s, float %1, 1, 0
  %5 = extractvalue { i32, [2 x float] } %4, 1, 1
  %6 = fmul nnan arcp float %5, 0x3FB99999A0000000
  %7 = fcmp fast uge float %6, %1
  %8 = select i1 %7, float %6, float %5
  %9 = fptosi float %8 to i32
  %10 = getelementptr inbounds i32, i32* %p, i32 %9
  store atomic volatile i32 %9, i32* %10 syncscope("agent") release, align 4
  %11 = load volatile i32, i32* %p, align 2, !range !2
  %12 = cmpxchg weak i32* %p, i32 %11, i32 4 syncscope("singlethread") acq_rel monotonic
  %13 = atomicrmw volatile umin i32* %p, i32 9 seq_cst
  fence acquire
  %14 = va_arg i8* %list, i64
  %15 = tail call i32 asm sideeffect "mov $1, $0", "=r,r"(i32 %13)
  ret float %8
}

define void @funclets() personality i32 (...)* @personality {
  invoke void @chosen() to label %done unwind label %dispatch
dispatch:
  %switch = catchswitch within none [label %handler] unwind label %cleanup
handler:
  %catch = catchpad within %switch [i8* null, i32 64]
  catchret from %catch to label %done
cleanup:
  %pad = cleanuppad within none []
  cleanupret from %pad unwind to caller
done:
  unreachable
}

declare void @llvm.dbg.value(metadata, metadata, metadata)

define void @described(i32 %x) !dbg !10 {
  call void @llvm.dbg.value(metadata i32 %y, metadata !12, metadata !DIExpression()), !dbg !13
  call void @llvm.dbg.value(metadata i32 %x, metadata !12, metadata !DIExpression(DW_OP_plus_uconst, 4, DW_OP_stack_value)), !dbg !13
  call void @llvm.dbg.value(metadata i32 5, metadata !12, metadata !DIExpression()), !dbg !13
  %y = add i32 %x, 1, !dbg !14
  ret void, !dbg !14
}

attributes #0 = { "key"="value" }
attributes #1 = { nounwind readonly uwtable alignstack=8 "bare" }

!llvm.dbg.cu = !{!4}
!llvm.module.flags = !{!3}
!table = !{!0, !1}

!0 = !{!"text", null, i64* @largest, !{}}
!1 = distinct !{!1, !0}
!2 = !{i32 0, i32 9}
!3 = !{i32 2, !"Debug Info Version", i32 3}
!4 = distinct !DICompileUnit(language: DW_LANG_C_plus_plus, file: !5, producer: "by hand", emissionKind: FullDebug, enums: !{!6}, retainedTypes: !{!8, !9}, macros: !{!15}, splitDebugInlining: false)
!5 = !DIFile(filename: "records.c", directory: "/", checksumkind: CSK_MD5, checksum: "000102030405060708090a0b0c0d0e0f")
!6 = !DICompositeType(tag: DW_TAG_enumeration_type, name: "Sign", scope: !DINamespace(name: "n", scope: null, exportSymbols: true), baseType: !7, size: 32, elements: !{!DIEnumerator(name: "Low", value: -3), !DIEnumerator(name: "High", value: 18446744073709551615, isUnsigned: true)})
!7 = !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed)
!8 = !DICompositeType(tag: DW_TAG_array_type, baseType: !7, size: 96, flags: DIFlagPublic | DIFlagVector, elements: !{!DISubrange(count: 3, lowerBound: -1)})
!9 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !7, size: 64, dwarfAddressSpace: 0)
!10 = distinct !DISubprogram(name: "described", scope: !5, file: !5, line: 3, type: !DISubroutineType(types: !{null, !7}), isLocal: true, unit: !4, templateParams: !{!DITemplateValueParameter(name: "N", type: !7, value: i32 2)})
!11 = distinct !DILexicalBlock(scope: !10, file: !5, line: 4, column: 2)
!12 = !DILocalVariable(name: "x", arg: 1, scope: !10, file: !5, line: 3, type: !7)
!13 = !DILocation(line: 3, column: 9, scope: !10)
!14 = !DILocation(line: 5, scope: !11, inlinedAt: !13)
!15 = !DIMacroFile(line: 1, file: !5, nodes: !{!DIMacro(type: DW_MACINFO_define, line: 2, name: "A", value: "1")})
