// Reads of an integer, a boolean and a composite specialization constant, by the calls that
// the SYCL headers make.
#include "device.hpp"

template <typename T>
EXTERNAL T __sycl_getScalar2020SpecConstantValue(const char *, const void *, const void *);
template <typename T>
EXTERNAL T __sycl_getComposite2020SpecConstantValue(const char *, const void *, const void *);

template <typename T> struct Constant {
  T initial;
};

struct Shape {
  char tag; // followed by padding
  int sides[2];
  float scale;
};

constexpr Constant<int> count_id{42};
constexpr Constant<bool> flag_id{true};
constexpr Constant<Shape> shape_id{{'a', {3, 4}, 0.5f}};
constexpr Constant<int> depth_id{7};

#define READ(kind, type, id)                                                                       \
  __sycl_get##kind##2020SpecConstantValue<type>(__builtin_sycl_unique_stable_id(id), &id, nullptr)

void run(int *count, Shape *shape) {
  launch<class Read>([=] {
    if (READ(Scalar, bool, flag_id))
      *count = READ(Scalar, int, count_id);
    *shape = READ(Composite, Shape, shape_id);
  });
}

// No kernel reaches this, nor `depth_id`.
EXTERNAL int depth() { return READ(Scalar, int, depth_id); }
