; The records that later releases added.
target datalayout = "e-p5:32:32-A5"

@table = global [4 x ptr] zeroinitializer, partition "part", code_model "large", no_sanitize_address
@slot = global ptr getelementptr inbounds nuw inrange(-8, 16) (i8, ptr @table, i64 8)
@signed = global ptr ptrauth (ptr @table, i32 2, i64 7)
@plain = global ptr no_cfi @packed
@number = global i64 ptrtoaddr (ptr @table to i64)
@lanes = global <4 x bfloat> splat (bfloat 0xR3F80)

declare range(i8 -3, 100) i8 @packed(ptr byval({ i8, i64 }) align 8, ptr captures(address_is_null, ret: address, provenance) initializes((-4, 0), (8, 12)), float nofpclass(nan ninf), i128 range(i128 1, -2), i32, target("spirv.Image", void, 1, 0)) #0

define amdgpu_kernel void @flags(i32 %x, float %f, ptr addrspace(1) %p, <vscale x 2 x i32> %v) !dbg !3 {
  %slot = alloca i32, addrspace(5), !DIAssignID !7
    #dbg_assign(i32 poison, !4, !DIExpression(), !7, ptr addrspace(5) %slot, !DIExpression(), !5)
    #dbg_declare(ptr addrspace(5) %slot, !4, !DIExpression(), !5)
  %flat = alloca i8
  %a = or disjoint i32 %x, 1, !dbg !5
    #dbg_value(i32 %a, !4, !DIExpression(), !5)
    #dbg_value(!DIArgList(i32 %a, i32 3), !4, !DIExpression(DW_OP_LLVM_arg, 0, DW_OP_LLVM_arg, 1, DW_OP_plus, DW_OP_stack_value), !5)
    #dbg_label(!6, !5)
  %b = zext nneg i32 %a to i64
  %c = trunc nuw i64 %b to i8
  %d = icmp samesign ult i8 %c, 4
  %e = freeze i1 %d
  %g = fneg nsz float %f
  %h = fpext contract float %g to double
  %i = getelementptr nusw i8, ptr addrspace(1) %p, i64 %b
  %j = atomicrmw fmaximum ptr addrspace(1) %i, float %g monotonic, align 8
  %k = add <vscale x 2 x i32> %v, splat (i32 3)
  %l = call i32 @llvm.smax(i32 %x, i32 0)
  %m = call i8 @llvm.smax(i8 %c, i8 0)
  callbr void asm "", "!i"() to label %next [label %next]
next:
  ret void
}

attributes #0 = { allockind("alloc,zeroed") allocsize(4) memory(read, argmem: readwrite, errnomem: none) uwtable(sync) vscale_range(1,4) }

!llvm.dbg.cu = !{!1}
!llvm.module.flags = !{!0}

!0 = !{i32 2, !"Debug Info Version", i32 3}
!1 = distinct !DICompileUnit(sourceLanguageName: DW_LNAME_C, file: !2, emissionKind: FullDebug, nameTableKind: None, retainedTypes: !{!8, !9, !10, !11})
!2 = !DIFile(filename: "records.c", directory: "/", source: "int x;")
!3 = distinct !DISubprogram(name: "flags", file: !2, type: !DISubroutineType(types: !{null}), spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !1, keyInstructions: true)
!4 = !DILocalVariable(name: "x", scope: !3)
!5 = !DILocation(line: 1, scope: !3, isImplicitCode: true, atomGroup: 2, atomRank: 1)
!6 = !DILabel(scope: !3, name: "here", file: !2, line: 2, column: 3, coroSuspendIdx: 0)
!7 = distinct !DIAssignID()
!8 = !DICompositeType(tag: DW_TAG_enumeration_type, size: !DIExpression(DW_OP_constu, 128), offset: 8, elements: !{!DIEnumerator(name: "Huge", value: -170141183460469231731687303715884105728)})
!9 = !DICompositeType(tag: DW_TAG_array_type, baseType: !10, rank: 2, elements: !{!DIGenericSubrange(count: 4, lowerBound: -1, stride: 1)})
!10 = !DIFixedPointType(name: "third", size: 16, encoding: DW_ATE_signed_fixed, kind: Rational, numerator: -1, denominator: 3)
!11 = !DIDerivedType(tag: DW_TAG_LLVM_ptrauth_type, baseType: !10, ptrAuthKey: 2, ptrAuthIsAddressDiscriminated: true, ptrAuthExtraDiscriminator: 9)
