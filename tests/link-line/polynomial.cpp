// Only a member of another archive needs this one.
#include "common.h"

BEGIN_DEVICE
DEVICE float polynomial(float x, int degree) {
  float sum = 0;
  for (int term = 0; term < degree; ++term) sum = sum * x + weight(term);
  return sum;
}
END_DEVICE
