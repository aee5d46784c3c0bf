// The functions that shared_app.cpp imports: a plain one, one that needs an aspect, one with a name that belongs to the
// compiler, and an instance of a template.
#include <sycl/sycl.hpp>

[[gnu::noinline]] static int twice(int x) { return 2 * x; }

SYCL_EXTERNAL int triple(int x) { return twice(x) + x; }
SYCL_EXTERNAL double halve(double x) { return x / 2; }
SYCL_EXTERNAL int __reserved(int x) { return twice(x); }

template <class T> SYCL_EXTERNAL T negated(T x) { return -x; }
template SYCL_EXTERNAL int negated(int);
