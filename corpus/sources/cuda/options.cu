// Option payoffs: a kernel template, launch bounds, inline PTX, and variables that the host
// reads or writes. Needs no CUDA headers.
#define DEVICE __attribute__((device))
#define KERNEL __attribute__((global))

// Defined by libdevice, which is not linked.
extern "C" DEVICE float __nv_expf(float), __nv_logf(float);

extern "C" {
// Set by the host before a launch.
__attribute__((constant)) float rate;
// Read by the host alone: no kernel uses it, and it must survive.
DEVICE int abi_version = 7;
}

DEVICE static int thread_index() {
  int index;
  asm("mov.u32 %0, %%tid.x;" : "=r"(index));
  return index;
}

template <typename T> DEVICE __attribute__((noinline)) T payoff(T spot, T strike) {
  return spot > strike ? spot - strike : 0;
}

template <typename T> KERNEL void exercise(T *spot, T strike) {
  int i = thread_index();
  spot[i] = payoff(spot[i], strike);
}
template KERNEL void exercise<float>(float *, float);

extern "C" KERNEL __attribute__((launch_bounds(128, 2))) void discount(float *value, float years) {
  value[thread_index()] *= __nv_expf(-rate * years);
}

// No kernel reaches these, nor `payoff<double>`.
DEVICE double exact_payoff(double spot) { return payoff(spot, 100.0); }

DEVICE float log_return(float before, float after) { return __nv_logf(after / before); }
