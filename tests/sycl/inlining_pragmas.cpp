// Without optimization, Intel's inlining pragmas leave attributes on calls that only its own bitcode has.
#include "sycl_header.hpp"
#include <cstdio>

static int inner(int x) { return x + 1; }
static int outer(int x) { return 2 * inner(x); }

int main() {
  sycl::queue q;
  int *v = sycl::malloc_shared<int>(2, q);
  v[0] = 1;
  v[1] = 2;
  q.single_task<class Pragmas>([=] {
#pragma forceinline recursive
    v[0] = outer(v[0]);
#pragma inline recursive
    v[1] = outer(v[1]);
  }).wait();
  std::puts(v[0] == 4 && v[1] == 6 ? "PASS" : "FAIL");
}
