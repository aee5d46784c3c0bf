; A program for the interpreter of PTX. Each comment has what the call on its line reports.

%record = type { i8, half, i24, <4 x i1> }

@half = addrspace(1) global half 1.0
@bfloat = addrspace(1) global bfloat 1.0
@halves = addrspace(1) global [2 x half] [half 1.0, half -2.0]
@lanes = addrspace(1) global <2 x half> <half 1.0, half -2.0>
@odd = addrspace(1) global i24 -2
@odds = addrspace(1) global [2 x i24] [i24 1, i24 70000]
@flags = addrspace(1) global <8 x i1> <i1 1, i1 0, i1 1, i1 0, i1 0, i1 0, i1 0, i1 1>
@record = addrspace(1) global %record { i8 7, half 1.0, i24 66051, <4 x i1> <i1 0, i1 1, i1 1, i1 0> }
@wide = addrspace(1) global i96 u0x30000000200000001
@widest = addrspace(1) global i200 u0x7000000000000000600000000000000050000000000000004
@sum = addrspace(1) global double 1.0
@other.name = internal alias [2 x i24], ptr addrspace(1) @odds

declare void @report(i32, i64)

define void @show(ptr addrspace(1) %variable, i32 %offset, i64 %mask) noinline {
entry:
  br label %again
again:
  %count = phi i32 [ 0, %entry ], [ %next, %again ]
  %sum = phi i64 [ 0, %entry ], [ %more, %again ]
  %left = phi i64 [ %mask, %entry ], [ %rest, %again ]
  %index = add i32 %offset, %count
  %place = getelementptr i8, ptr addrspace(1) %variable, i32 %index
  %byte = load volatile i8, ptr addrspace(1) %place
  %wide = zext i8 %byte to i64
  %wide.count = zext i32 %count to i64
  %shift = mul i64 %wide.count, 8
  %moved = shl i64 %wide, %shift
  %more = or i64 %sum, %moved
  %next = add i32 %count, 1
  %rest = lshr i64 %left, 8
  %is.done = icmp eq i64 %rest, 0
  br i1 %is.done, label %done, label %again
done:
  %bits = and i64 %more, %mask
  call void @report(i32 0, i64 %bits)
  ret void
}

define { half, i24, [2 x i3] } @swapped({ i24, half } %pair, i3 signext %small) noinline {
  %number = extractvalue { i24, half } %pair, 0
  %float = extractvalue { i24, half } %pair, 1
  %first = insertvalue { half, i24, [2 x i3] } zeroinitializer, half %float, 0
  %second = insertvalue { half, i24, [2 x i3] } %first, i24 %number, 1
  %all = insertvalue { half, i24, [2 x i3] } %second, i3 %small, 2, 1
  ret { half, i24, [2 x i3] } %all
}

define half @second(ptr byval([2 x half]) %both) noinline {
  %place = getelementptr half, ptr %both, i32 1
  %value = load half, ptr %place
  ret half %value
}

define internal i64 @third(ptr byval({ i8, i24, i96 }) %all, ptr %odd) noinline {
  %place = getelementptr { i8, i24, i96 }, ptr %all, i32 0, i32 2
  %value = load i96, ptr %place
  %high = lshr i96 %value, 64
  %small = load i24, ptr %odd
  %wide = zext i24 %small to i96
  %sum = add i96 %high, %wide
  %narrow = trunc i96 %sum to i64
  ret i64 %narrow
}

define {} @empty({} %nothing, [0 x i8] %none, i64 %number) noinline {
  call void @report(i32 0, i64 %number)
  ret {} %nothing
}

define internal i64 @counted(ptr %counter) {
  %old = atomicrmw add ptr %counter, i64 5 syncscope("device") monotonic
  %outcome = cmpxchg ptr %counter, i64 6, i64 9 seq_cst seq_cst
  %new = load i64, ptr %counter
  ret i64 %new
}

define i64 @on_an_old_gpu(ptr %sum, half %x) noinline "target-cpu"="sm_52" {
  %wide = fpext half %x to double
  %old = atomicrmw fadd ptr %sum, double %wide monotonic
  %square = call half @llvm.fmuladd.f16(half %x, half %x, half %x), !fpmath !{float 2.5}
  %same = call half @same(half %square), !fpmath !{float 2.5}
  %number = fptosi half %same to i64
  ret i64 %number
}

define i64 @through_half(i128 %number) noinline {
  %half = sitofp i128 %number to half
  %back = fptosi half %half to i64
  ret i64 %back
}

define half @same(half %x) noinline {
  ret half %x
}

define i64 @lane(<3 x half> %lanes, i32 %index) noinline {
  %lane = extractelement <3 x half> %lanes, i32 %index
  %bits = bitcast half %lane to i16
  %wide = zext i16 %bits to i64
  ret i64 %wide
}

define i64 @with_predicates(i1 %one, i1 %other, <2 x i16> %pair) noinline {
  %both = call { i1, <2 x i16> } asm "and.pred $0, $2, $3; selp.b32 $1, $4, 5, $0;", "=b,=r,b,b,r"(i1 %one, i1 %other, <2 x i16> %pair)
  %holds = extractvalue { i1, <2 x i16> } %both, 0
  %chosen = extractvalue { i1, <2 x i16> } %both, 1
  %bits = bitcast <2 x i16> %chosen to i32
  %wide = zext i32 %bits to i64
  %high = select i1 %holds, i64 u0x100000000, i64 0
  %all = or i64 %wide, %high
  ret i64 %all
}

define void @main() {
  call void @show(ptr addrspace(1) @half, i32 0, i64 u0xFFFF) ; gives 0x3C00
  call void @show(ptr addrspace(1) @bfloat, i32 0, i64 u0xFFFF) ; gives 0x3F80
  call void @show(ptr addrspace(1) @halves, i32 0, i64 u0xFFFFFFFF) ; gives 0xC0003C00
  call void @show(ptr addrspace(1) @lanes, i32 0, i64 u0xFFFFFFFF) ; gives 0xC0003C00
  call void @show(ptr addrspace(1) @odd, i32 0, i64 u0xFFFFFF) ; gives 0xFFFFFE
  call void @show(ptr addrspace(1) @other.name, i32 4, i64 u0xFFFFFF) ; gives 0x11170
  call void @show(ptr addrspace(1) @flags, i32 0, i64 u0xFF) ; gives 0x85
  call void @show(ptr addrspace(1) @record, i32 2, i64 u0x0F00FFFFFFFFFF) ; gives 0x06000102033C00
  call void @show(ptr addrspace(1) @wide, i32 4, i64 -1) ; gives 0x300000002
  call void @show(ptr addrspace(1) @widest, i32 16, i64 -1) ; gives 0x6

  %all = call { half, i24, [2 x i3] } @swapped({ i24, half } { i24 -3, half 2.0 }, i3 signext -2)
  %float = extractvalue { half, i24, [2 x i3] } %all, 0
  %number = extractvalue { half, i24, [2 x i3] } %all, 1
  %small = extractvalue { half, i24, [2 x i3] } %all, 2, 1
  %float.number = fptosi half %float to i64
  call void @report(i32 0, i64 %float.number) ; gives 0x2
  %number.wide = zext i24 %number to i64
  call void @report(i32 0, i64 %number.wide) ; gives 0xFFFFFD
  %small.wide = zext i3 %small to i64
  call void @report(i32 0, i64 %small.wide) ; gives 0x6

  %slot = alloca [2 x half]
  store [2 x half] [half 1.0, half 3.0], ptr %slot
  %second = call half @second(ptr byval([2 x half]) %slot)
  %second.number = fptosi half %second to i64
  call void @report(i32 0, i64 %second.number) ; gives 0x3
  %three = alloca { i8, i24, i96 }
  %odd = alloca i24
  %read = load volatile i24, ptr addrspace(1) @odd
  store i24 %read, ptr %odd
  store { i8, i24, i96 } { i8 1, i24 2, i96 u0x30000000000000000 }, ptr %three
  %third = call i64 @third(ptr byval({ i8, i24, i96 }) %three, ptr %odd)
  call void @report(i32 0, i64 %third) ; gives 0x1000001
  %nothing = call {} @empty({} zeroinitializer, [0 x i8] zeroinitializer, i64 8) ; gives 0x8
  %counter = alloca i64
  store i64 0, ptr %counter
  %zero = atomicrmw or ptr %counter, i64 1 monotonic
  %count = call i64 @counted(ptr %counter)
  call void @report(i32 0, i64 %count) ; gives 0x9
  %twelve = call i64 @on_an_old_gpu(ptr addrspacecast (ptr addrspace(1) @sum to ptr), half 3.0)
  call void @report(i32 0, i64 %twelve) ; gives 0xC
  call void @show(ptr addrspace(1) @sum, i32 0, i64 -1) ; gives 0x4010000000000000
  %rounded = call i64 @through_half(i128 4097)
  call void @report(i32 0, i64 %rounded) ; gives 0x1000
  %lane = call i64 @lane(<3 x half> <half 0.0, half 0.0, half 1.0>, i32 2)
  call void @report(i32 0, i64 %lane) ; gives 0x3C00

  %taken = call i64 @with_predicates(i1 true, i1 true, <2 x i16> <i16 1, i16 2>)
  call void @report(i32 0, i64 %taken) ; gives 0x100020001
  %left = call i64 @with_predicates(i1 true, i1 false, <2 x i16> <i16 1, i16 2>)
  call void @report(i32 0, i64 %left) ; gives 0x5
  ret void
}
