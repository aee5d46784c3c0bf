// A kernel of its own, and a function for units_main.cpp.
#include "units.hpp"

EXTERNAL OUTLINED int cube(int x) { return x * square(x); }

void run_lib(int *value) {
  launch<class Offset>([=] { *value = square(*value) + 1; });
}

// No kernel reaches this, nor `square<float>`.
EXTERNAL float circle_area(float radius) { return 3.140625f * square(radius); }
