// Work-group scratch memory, which reaches a kernel through an implicit argument.
#include "sycl_header.hpp"
#include <cstdio>

namespace ext = sycl::ext::oneapi::experimental;
constexpr int N = 8;

struct Reverse {
  int *v;
  void operator()(sycl::nd_item<1> it) const {
    int *tile = static_cast<int *>(ext::get_work_group_scratch_memory());
    size_t i = it.get_local_id(0);
    tile[i] = v[i];
    sycl::group_barrier(it.get_group());
    v[i] = tile[N - 1 - i];
  }
};

int main() {
  sycl::queue q;
  int *v = sycl::malloc_shared<int>(N, q);
  for (int i = 0; i < N; ++i)
    v[i] = i;

  ext::properties scratch{ext::work_group_scratch_size(N * sizeof(int))};
  ext::nd_launch(q, ext::launch_config(sycl::nd_range<1>(N, N), scratch), Reverse{v});
  q.wait_and_throw();

  bool ok = true;
  for (int i = 0; i < N; ++i)
    ok &= v[i] == N - 1 - i;
  sycl::free(v, q);
  std::puts(ok ? "PASS" : "FAIL");
  return !ok;
}
