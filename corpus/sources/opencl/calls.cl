// `fill` is launched by the host and called by `fill_both`. Its loop and its
// inlined helper give it nested debug scopes.
static int ramp(int base, int i) { return base + 2 * i; }

__attribute__((noinline, reqd_work_group_size(1, 1, 1)))
kernel void fill(global int *out, int base, int n) {
  for (int i = 0; i < n; i++)
    out[i] = ramp(base, i);
}

kernel void fill_both(global int *left, global int *right, int n) {
  fill(left, 0, n);
  fill(right, 1, n);
}

// No kernel reaches what follows.
constant int primes[4] = {2, 3, 5, 7};

int prime_ramp(int i) { return ramp(primes[i & 3], i); }
