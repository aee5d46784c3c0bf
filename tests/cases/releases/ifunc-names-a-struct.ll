; The printer of an older release must be able to write what it read.
; RUN: llpost --passes= --dialect llvm-7 %s | llvm-as-7 | llvm-dis-7 | llvm-as-7 -o /dev/null
; RUN: llpost --passes= --dialect llvm-14 %s | llvm-as-14 | llvm-dis-14 | llvm-as-14 -o /dev/null

%only.here = type { i8 }
%pair = type { i32, i32 }

@unused = ifunc %only.here (), ptr @resolve
@used = ifunc %pair (i32), ptr @resolve

define ptr @resolve() {
  ret ptr null
}

define %pair @caller() {
  %pair = call %pair @used(i32 1)
  ret %pair %pair
}
