; Dead code spells a backslash, a splat and a float otherwise than live code does.

define spir_kernel void @k() section "a\x" {
  %lanes = add <2 x i8>  <i8 1, i8 1>, zeroinitializer
  %sum = fadd float 0x3FB99999A0000000, 1.0
  ret void
}
@name = internal global i8 0, section "\5C"
@lanes = internal global <2 x i8> splat (i8 2)
@huge = internal global float +inf
