// Vectors wrapped in two one-field structs, as ESIMD wraps them: passed by value, by constant
// reference and by mutable reference, returned, and held in a global.
#include "device.hpp"

#define SIMD __attribute__((sycl_explicit_simd))

template <typename T, int N> using Raw = T __attribute__((ext_vector_type(N)));

template <typename T, int N> struct Storage {
  Raw<T, N> data;
};
template <typename T, int N> struct Simd : Storage<T, N> {};

using Ints = Simd<int, 16>;

__attribute__((opencl_private)) SIMD Ints total;

EXTERNAL SIMD OUTLINED Ints sum(Ints a, const Ints &b) { return {{a.data + b.data}}; }

EXTERNAL SIMD OUTLINED void accumulate(Ints &into, const Ints &x) { into.data += x.data; }

void run(int *value) {
  launch<class Vectors>([=]() SIMD {
    Ints x{{*value}};
    Ints twice = sum(x, x);
    accumulate(total, twice);
    *value = total.data[3];
  });
  launch<class Scalar>([=] { *value += 1; });
}

// No kernel reaches this.
EXTERNAL SIMD Simd<float, 8> negated(Simd<float, 8> x) { return {{-x.data}}; }
