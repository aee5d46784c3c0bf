; The caller's new load must be one that cannot fault, at an alignment that is known.
; RUN: llpost --passes=unwrap-vectors --library %s | llvm-as-22 | llvm-dis-22 | FileCheck %s

%W = type { <4 x i32> }

; CHECK: @on_one_path(ptr
define internal void @on_one_path(ptr %p, i1 %given) {
  br i1 %given, label %read, label %done
read:
  %v = load %W, ptr %p
  br label %done
done:
  ret void
}

; CHECK: @dereferenceable(<4 x i32>
define internal void @dereferenceable(ptr dereferenceable(16) %p, i1 %given) {
  br i1 %given, label %read, label %done
read:
  %v = load %W, ptr %p
  br label %done
done:
  ret void
}

; CHECK: @after_waiting(ptr
define internal void @after_waiting(ptr noalias %p, ptr %flag) mustprogress {
  br label %wait
wait:
  %ready = load volatile i1, ptr %flag
  br i1 %ready, label %read, label %wait
read:
  %v = load %W, ptr %p
  ret void
}

; CHECK: @copy_of_one_lane(ptr byval(i32)
define internal i32 @copy_of_one_lane(ptr byval(i32) %p) {
  %lane = load i32, ptr %p
  ret i32 %lane
}

; CHECK: @aligned_copy(<4 x i32>
define internal void @aligned_copy(ptr byval(%W) %p) {
  %v = load <4 x i32>, ptr %p, align 16
  ret void
}

; CHECK: define void @caller
; CHECK: load <4 x i32>, ptr %unaligned, align 1{{$}}
define void @caller(ptr %unaligned, ptr %scalar) {
  %whole = alloca %W
  call i32 @copy_of_one_lane(ptr byval(i32) %whole)
  call i32 @copy_of_one_lane(ptr byval(i32) %scalar)
  call void @aligned_copy(ptr byval(%W) %unaligned)
  ret void
}
