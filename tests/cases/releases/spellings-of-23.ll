; A copy of what llvm-dis-23 prints is that text, and so is a copy of the bitcode. Each line alone shows its spelling too.
; RUN: code() { grep -v '^;' | grep . ; }
; RUN: llvm-as-23 < %s | tee %t.bc | llvm-dis-23 | code > %t.want
; RUN: llpost --passes= %t.want | code | diff %t.want -
; RUN: llpost --passes= %t.bc | llvm-as-23 | llvm-dis-23 | code | diff %t.want -
; RUN: llpost --passes= --emit bc %t.bc | llvm-dis-23 | code | diff %t.want -
; RUN: grep '^@' %t.want | while read -r line; do test "$(llpost --passes= <<< "$line")" = "$line"; done
source_filename = "spellings"

module asm(target_cpu: "x86-64") "nop"
module asm "nop" "nop"

@floats = global [4 x float] [float 0.1, float f0x40490FDB, float f0x7FA0000A, float f0x00000001]
@half = global half 1.5
@rounded = global bfloat 1.01
@quad = global [2 x fp128] [fp128 0.1, fp128 -inf]
@extended = global [3 x x86_fp80] [x86_fp80 1.0, x86_fp80 +inf, x86_fp80 -nan(0x5)]
@pair = global [2 x ppc_fp128] [ppc_fp128 1.0, ppc_fp128 f0x3C900000000000013FF0000000000000]
@nulls = global <2 x ptr> splat (ptr null)
@bytes = global { b1, b8, b128, [2 x b16] } { b1 1, b8 -1, b128 -5, [2 x b16] [b16 7, b16 -1] }

define i1 @f(ptr dead_on_return(8) %p, ptr dead_on_return %q, i32 %i) denormal_fpenv(preservesign|ieee, float: dynamic) prefalign(16) {
  %signed = sitofp nnan i32 %i to float
  %unsigned = uitofp nsz nneg i32 %i to float
  %is = call i1 @llvm.is.fpclass(float %signed, i32 519)
  ret i1 %is
}

declare void @g() memory(read, target_mem: none)
