// Nothing needs this member, and nothing defines what it calls.
#include "common.h"

BEGIN_DEVICE
DEVICE float missing(float x);
DEVICE __attribute__((visibility("hidden"))) float never_called(float x) { return missing(x); }
END_DEVICE
