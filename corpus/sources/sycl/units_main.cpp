// Two kernels that differ in their required work-group size. One calls into units_lib.cpp.
#include "units.hpp"

void run_main(int *value) {
  launch<class Square>([=] { *value = square(*value); });
  launch<class Cube>([=]() [[sycl::reqd_work_group_size(8)]] { *value = cube(*value); });
}
