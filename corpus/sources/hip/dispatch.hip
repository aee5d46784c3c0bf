// Functions that are reached other than by a plain call: through a table, an alias, recursion
// and the `used` attribute. Needs no HIP headers.
#define DEVICE __attribute__((device))
#define OUTLINED DEVICE __attribute__((noinline))
#define KERNEL extern "C" __attribute__((global))

using Step = int (*)(int);

extern "C" {
OUTLINED int negate(int x) { return -x; }
OUTLINED int fibonacci(int n) { return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2); }
DEVICE Step steps[2] = {negate, fibonacci};

OUTLINED int halve_v2(int x) { return x >> 1; }
// Weak, so that the optimizer leaves calls of it alone.
DEVICE int halve(int) __attribute__((weak, alias("halve_v2")));

// For a debugger to call.
DEVICE __attribute__((used)) void pause_wave() { asm volatile("s_sleep 1"); }
}

KERNEL void apply(int *values, int which) {
  __attribute__((shared)) int staged[64];
  unsigned i = __builtin_amdgcn_workitem_id_x();
  staged[i] = steps[which](values[i]);
  __builtin_amdgcn_s_barrier();
  values[i] = halve(staged[63 - i]);
}

// No kernel reaches what follows: a cycle of calls, and an alias into it.
extern "C" {
OUTLINED int is_odd(unsigned n);
OUTLINED int is_even(unsigned n) { return n == 0 || is_odd(n - 1); }
OUTLINED int is_odd(unsigned n) { return n != 0 && is_even(n - 1); }
DEVICE int parity(unsigned) __attribute__((alias("is_odd")));
}
