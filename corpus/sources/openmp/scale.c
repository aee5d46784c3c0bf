// One target region, and variables that the host's runtime finds by name.
#pragma omp begin declare target
float gain = 2;
// Only the host touches this.
int generation = 1;

__attribute__((noinline)) float amplify(float x) { return gain * x; }

// No target region reaches this.
float attenuate(float x) { return x / gain; }
#pragma omp end declare target

void scale(float *values, int n) {
#pragma omp target update to(generation)
#pragma omp target parallel for map(values[0 : n])
  for (int i = 0; i < n; i++)
    values[i] = amplify(values[i]);
}
