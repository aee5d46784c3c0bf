// Specialization constants with nested structs, arrays, padding, bool, double and a vector,
// some of them read by two kernels.
#include "sycl_header.hpp"
#include <cstdio>

struct Inner {
  double weight;
  char tag; // followed by padding
};

struct Outer {
  bool on; // followed by padding
  Inner pair[2];
  short grid[2][2];
  int last; // followed by padding
};

struct alignas(16) Wide {
  int value;
};

using Lanes = sycl::vec<int, 2>;

constexpr Outer first_outer{true, {{0.5, 'a'}, {1.5, 'b'}}, {{1, 2}, {3, 4}}, 5};
constexpr Outer other_outer{false, {{-2.0, 'y'}, {8.25, 'z'}}, {{9, 8}, {7, 6}}, -1};

constexpr sycl::specialization_id<char> letter_id('k');
constexpr sycl::specialization_id<Outer> outer_id(first_outer);
constexpr sycl::specialization_id<bool> flag_id(false);
constexpr sycl::specialization_id<double> ratio_id(0.25);
constexpr sycl::specialization_id<Wide> wide_id(Wide{11});
constexpr sycl::specialization_id<Inner> zero_id(Inner{});
constexpr sycl::specialization_id<Lanes> lanes_id(Lanes(6, 7));

struct Seen {
  char letter;
  Outer outer, outer_again;
  bool flag;
  double ratio;
  Wide wide;
  Inner zero;
  int lanes[2];
};

static bool operator==(const Inner &a, const Inner &b) {
  return a.weight == b.weight && a.tag == b.tag;
}

static bool operator==(const Outer &a, const Outer &b) {
  bool same = a.on == b.on && a.last == b.last;
  for (int i = 0; i < 2; ++i)
    same &= a.pair[i] == b.pair[i] && a.grid[i][0] == b.grid[i][0] && a.grid[i][1] == b.grid[i][1];
  return same;
}

// Whether the device sees the defaults or, with `set`, the host's values.
static bool check(sycl::queue &q, bool set) {
  Seen *out = sycl::malloc_shared<Seen>(1, q);
  q.submit([&](sycl::handler &h) {
     if (set) {
       h.set_specialization_constant<letter_id>('m');
       h.set_specialization_constant<outer_id>(other_outer);
       h.set_specialization_constant<flag_id>(true);
     }
     h.single_task<class First>([=](sycl::kernel_handler k) {
       out->letter = k.get_specialization_constant<letter_id>();
       out->outer = k.get_specialization_constant<outer_id>();
       out->flag = k.get_specialization_constant<flag_id>();
     });
   }).wait_and_throw();
  q.submit([&](sycl::handler &h) {
     if (set) {
       h.set_specialization_constant<ratio_id>(4.0);
       h.set_specialization_constant<outer_id>(other_outer);
       h.set_specialization_constant<wide_id>(Wide{12});
       h.set_specialization_constant<lanes_id>(Lanes(60, 70));
     }
     h.single_task<class Second>([=](sycl::kernel_handler k) {
       out->ratio = k.get_specialization_constant<ratio_id>();
       out->outer_again = k.get_specialization_constant<outer_id>();
       out->wide = k.get_specialization_constant<wide_id>();
       out->zero = k.get_specialization_constant<zero_id>();
       Lanes lanes = k.get_specialization_constant<lanes_id>();
       out->lanes[0] = lanes[0];
       out->lanes[1] = lanes[1];
     });
   }).wait_and_throw();

  const Outer &outer = set ? other_outer : first_outer;
  bool ok = out->letter == (set ? 'm' : 'k') && out->flag == set;
  ok &= out->outer == outer && out->outer_again == outer && out->zero == Inner{};
  ok &= out->ratio == (set ? 4.0 : 0.25) && out->wide.value == (set ? 12 : 11);
  ok &= out->lanes[0] == (set ? 60 : 6) && out->lanes[1] == (set ? 70 : 7);
  sycl::free(out, q);
  return ok;
}

int main() {
  sycl::queue q;
  bool ok = check(q, false) && check(q, true);
  std::puts(ok ? "PASS" : "FAIL");
  return !ok;
}
