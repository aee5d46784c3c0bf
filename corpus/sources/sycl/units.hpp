// Shared by the two translation units, each of which instantiates `square<int>`.
#pragma once
#include "device.hpp"

template <typename T> OUTLINED T square(T x) { return x * x; }

EXTERNAL int cube(int x);
