; A flag that is to be appended to, but whose value is a number.
!llvm.module.flags = !{!0}
!0 = !{i32 5, !"a", i8 1}
