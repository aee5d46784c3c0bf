#include "common.h"

KERNEL(blur, { data[i] = clamp(smooth(data, i, count), 0.f, 1.f); })

void solve(float *data, int count);

int main() {
  float data[64] = {};
  blur(data, 64);
  solve(data, 64);
}
