; An sret is returned only if every path writes all of it, and nothing can see it before the call ends.
; RUN: llpost --passes=unwrap-vectors --library %s | llvm-as-22 | llvm-dis-22 | FileCheck %s

%W = type { <4 x i32> }

@seen = global %W zeroinitializer

declare void @may_throw() memory(none)
declare i32 @personality(...)

; CHECK: void @one_lane(ptr sret(<4 x i32>)
define internal void @one_lane(ptr sret(%W) %r) {
  store i32 1, ptr %r
  ret void
}

; CHECK: void @into_global(ptr sret(<4 x i32>)
define internal void @into_global(ptr sret(%W) %r) {
  store %W zeroinitializer, ptr %r
  %again = load %W, ptr @seen
  ret void
}

; CHECK: <4 x i32> @into_private_slot()
define internal void @into_private_slot(ptr sret(%W) %r) {
  store %W zeroinitializer, ptr %r
  %other = load %W, ptr @seen
  ret void
}

define void @write_and_check(ptr %r) {
  store %W zeroinitializer, ptr %r
  %again = load %W, ptr %r
  ret void
}

; CHECK: <4 x i32> @written_by_callee()
; CHECK: {{^}}  call void @write_and_check(
define internal void @written_by_callee(ptr sret(%W) %r) {
  tail call void @write_and_check(ptr %r)
  ret void
}

define void @throw_or_write(ptr %r) {
  call void @may_throw()
  store %W zeroinitializer, ptr %r
  ret void
}

; CHECK: void @unwritten_when_caught(ptr
define internal void @unwritten_when_caught(ptr noalias sret(%W) %r) nounwind personality ptr @personality {
  invoke void @throw_or_write(ptr %r) to label %done unwind label %caught
caught:
  landingpad { ptr, i32 } catch ptr null
  br label %done
done:
  ret void
}

; CHECK: void @written_while_unwinding(ptr
define internal void @written_while_unwinding(ptr noalias sret(%W) %r) personality ptr @personality {
  invoke void @may_throw() to label %done unwind label %cleanup
cleanup:
  %exception = landingpad { ptr, i32 } cleanup
  store %W zeroinitializer, ptr %r
  resume { ptr, i32 } %exception
done:
  store %W zeroinitializer, ptr %r
  ret void
}

define void @caller() {
  %slot = alloca %W
  call void @llvm.lifetime.start.p0(ptr %slot)
  call void @into_private_slot(ptr sret(%W) %slot)
  call void @into_global(ptr sret(%W) @seen)
  call void @written_while_unwinding(ptr sret(%W) @seen)
  ret void
}
