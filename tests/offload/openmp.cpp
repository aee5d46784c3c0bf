// Variables that the host maps, of which the device code reads only some.

#pragma omp declare target
int read_by_device = 3;
int only_mapped = 7;
__attribute__((visibility("default"))) int exported_and_mapped = 9;
struct Seeded {
  int value;
  Seeded() : value(read_by_device * 2) {}
} seeded;
template <typename T> T instance = T(1);
#pragma omp end declare target

int linked_grid[4];
#pragma omp declare target link(linked_grid)

int through_pointer(int x) { return x + 1; }
#pragma omp declare target enter(through_pointer) indirect

#pragma omp declare target
int never_called(int x) { return x * 5; }
#pragma omp end declare target

int run(int *out) {
#pragma omp target map(tofrom : out[0 : 1]) map(to : linked_grid)
  out[0] = read_by_device + linked_grid[1] + instance<int>;
#pragma omp target teams distribute parallel for map(tofrom : out[0 : 8])
  for (int i = 0; i < 8; ++i)
    out[i] += i;
#pragma omp target update to(only_mapped, exported_and_mapped)
  return out[0];
}
