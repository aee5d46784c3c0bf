; Only dead code shows that pointers are opaque, so a read that skips it keeps them typed.

define spir_kernel void @k(i8* %p) {
  ret void
}
declare void @dead(ptr)
