; Each lane gets an update of its own. The program exits with 0.
; RUN: llvm-as-23 %s -o %t.bc
; RUN: for release in 7 14 22; do llpost --passes= --dialect llvm-$release %t.bc | lli-$release; done
@pair = global <2 x i32> <i32 -1, i32 5>

define i32 @main() {
  %old = atomicrmw elementwise add ptr @pair, <2 x i32> <i32 3, i32 4> monotonic
  %new = load <2 x i32>, ptr @pair
  %both = shufflevector <2 x i32> %old, <2 x i32> %new, <4 x i32> <i32 0, i32 1, i32 2, i32 3>
  %differ = icmp ne <4 x i32> %both, <i32 -1, i32 5, i32 2, i32 9>
  %status = call i1 @llvm.vector.reduce.or(<4 x i1> %differ)
  %wide = zext i1 %status to i32
  ret i32 %wide
}
