// An input needs this member.
#include "common.h"

BEGIN_DEVICE
DEVICE float weight(float x) { return 1 / (1 + x * x); }
END_DEVICE
