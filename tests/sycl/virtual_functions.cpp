// Virtual functions: one kernel constructs an object and another calls through its table.
#include "sycl_header.hpp"
#include <cstdio>
#include <new>

namespace ext = sycl::ext::oneapi::experimental;

struct Step {
  SYCL_EXT_ONEAPI_FUNCTION_PROPERTY(ext::indirectly_callable)
  virtual int apply(int x) { return x + 1; }
};

struct Doubling : Step {
  SYCL_EXT_ONEAPI_FUNCTION_PROPERTY(ext::indirectly_callable)
  int apply(int x) override { return 2 * x; }
};

struct Call {
  Step *step;
  int *value;
  void operator()() const { *value = step->apply(*value); }
  auto get(ext::properties_tag) const { return ext::properties{ext::assume_indirect_calls}; }
};

int main() {
  sycl::queue q;
  Doubling *object = sycl::malloc_shared<Doubling>(1, q);
  int *value = sycl::malloc_shared<int>(1, q);
  *value = 21;

  q.single_task<class Construct>([=] { new (object) Doubling; }).wait_and_throw();
  q.single_task(Call{object, value}).wait_and_throw();

  bool ok = *value == 42;
  sycl::free(object, q);
  sycl::free(value, q);
  std::puts(ok ? "PASS" : "FAIL");
  return !ok;
}
