#include "common.h"

BEGIN_DEVICE
DEVICE float smooth(const float *data, int i, int count) {
  float sum = 0;
  for (int offset = -2; offset <= 2; ++offset) sum += weight(offset) * data[clamp(i + offset, 0, count - 1)];
  return sum;
}
END_DEVICE
