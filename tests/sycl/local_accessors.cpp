// Buffer and local accessors, whose unused fields become omitted kernel arguments, and a
// variable in work-group memory.
#include "sycl_header.hpp"
#include <cstdio>

constexpr int N = 32, Group = 8;

int main() {
  sycl::queue q;
  int v[N];
  for (int i = 0; i < N; ++i)
    v[i] = i;

  {
    sycl::buffer<int> buffer(v, N);
    // Reverses each group.
    q.submit([&](sycl::handler &h) {
      sycl::accessor data(buffer, h, sycl::read_write);
      sycl::local_accessor<int> tile(Group, h);
      h.parallel_for<class Reverse>(sycl::nd_range<1>(N, Group), [=](sycl::nd_item<1> it) {
        size_t i = it.get_local_id(0);
        tile[i] = data[it.get_global_id()];
        sycl::group_barrier(it.get_group());
        data[it.get_global_id()] = tile[Group - 1 - i];
      });
    });
    // Adds 100 times its group's number to each element.
    q.submit([&](sycl::handler &h) {
      sycl::accessor data(buffer, h, sycl::read_write);
      h.parallel_for_work_group<class Shift>(
          sycl::range<1>(N / Group), sycl::range<1>(Group), [=](sycl::group<1> g) {
            int shift = 100 * g.get_group_id(0);
            g.parallel_for_work_item([&](sycl::h_item<1> it) { data[it.get_global_id()] += shift; });
          });
    });
  }

  bool ok = true;
  for (int i = 0; i < N; ++i)
    ok &= v[i] == (i ^ (Group - 1)) + 100 * (i / Group);
  std::puts(ok ? "PASS" : "FAIL");
  return !ok;
}
