// The little that these programs need in place of the SYCL headers, whose code would otherwise
// fill the output.
#pragma once

#define EXTERNAL __attribute__((sycl_device))
#define OUTLINED __attribute__((noinline))

// The compiler makes a kernel called `Name` of each instantiation.
template <typename Name, typename Body>
__attribute__((sycl_kernel)) void launch(const Body &body) {
  body();
}
