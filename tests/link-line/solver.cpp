// No device code needs this member, but the host launches its kernel and may set its variable.
#include "common.h"

BEGIN_DEVICE
VARIABLE float damping = 0.5f;
END_DEVICE

KERNEL(solve, { data[i] = clamp(damping * polynomial(data[i], count), -1.f, 1.f); })
