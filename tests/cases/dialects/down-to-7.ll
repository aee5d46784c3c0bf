; Hints go, and pointers get the types that their uses need.
; RUN: llpost --passes= --verify --dialect llvm-7 %s > %t.ll
; RUN: llvm-as-7 %t.ll -o /dev/null
; RUN: FileCheck %s < %t.ll
target triple = "nvptx64-nvidia-cuda"

%pair = type { i32, ptr }

; CHECK: @table = global [2 x i8*] [i8* bitcast (void (%pair*, i8*)* @kernel to i8*), i8* bitcast (i8** getelementptr (%pair, %pair* @one, i32 0, i32 1) to i8*)]
; CHECK: @llvm.global_ctors = appending global [1 x { i32, void ()*, i8* }] [{ i32, void ()*, i8* } { i32 1, void ()* @start, i8* null }]
@one = global %pair poison
@table = global [2 x ptr] [ptr @kernel, ptr getelementptr nuw (%pair, ptr @one, i32 0, i32 1)]
@llvm.global_ctors = appending global [1 x { i32, ptr, ptr }] [{ i32, ptr, ptr } { i32 1, ptr @start, ptr null }]

; CHECK: declare void @start() argmemonly readonly
declare void @start() memory(argmem: read) willreturn

; CHECK: define void @kernel(%pair* byval %in, i8* nocapture %out)
; CHECK: %field = getelementptr inbounds %pair, %pair* %in, i32 0, i32 1
; CHECK: %callee = load i8*, i8** %field
; CHECK: [[CALLEE:%.*]] = bitcast i8* %callee to float (<2 x i32>)*
; CHECK: %x = call float [[CALLEE]](<2 x i32> <i32 7, i32 7>)
; CHECK: %negated = fsub float -0.000000e+00, %x
; CHECK: call i32 asm "mov.b32 $0, $1;", "=r,r"
; CHECK: [[SUM:%.*]] = bitcast i8* %out to float*
; CHECK: call float @llvm.nvvm.atomic.load.add.f32.p0f32(float* [[SUM]], float %frozen)
; CHECK: call void @llvm.nvvm.barrier0()
define ptx_kernel void @kernel(ptr byval(%pair) %in, ptr noundef captures(none) %out) "nvvm.reqntid"="32,2" {
  %field = getelementptr inbounds nuw %pair, ptr %in, i32 0, i32 1
  %callee = load ptr, ptr %field
  %x = call float %callee(<2 x i32> splat (i32 7))
  %negated = fneg float %x
  %frozen = freeze float %negated
  %old = atomicrmw fadd ptr %out, float %frozen monotonic, align 4
  call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)
  ret void
}

; CHECK-DAG: !{void (%pair*, i8*)* @kernel, !"reqntidx", i32 32}
; CHECK-DAG: !{void (%pair*, i8*)* @kernel, !"reqntidy", i32 2}
; CHECK-DAG: !{void (%pair*, i8*)* @kernel, !"kernel", i32 1}
