// Virtual calls, exceptions, templates, static members, structs by value and a constructor that runs at start.
extern "C" int printf(const char *, ...);

struct Shape {
  static inline int made = 0;
  Shape() { made++; }
  virtual ~Shape() = default;
  virtual long area() const = 0;
};

template <class T> struct Box : Shape {
  T width, height;
  Box(T width, T height) : width(width), height(height) {}
  long area() const override {
    if (width < 0)
      throw width;
    return width * height;
  }
};

struct Totals { long sums[4]; };
static Box<int> unit(1, 1);

static Totals add(Totals totals, const Shape &shape) {
  totals.sums[Shape::made % 4] += shape.area();
  return totals;
}

int main(int count, char **) {
  Totals totals = add(add({}, unit), Box<short>(3, 4));
  try {
    totals = add(totals, Box<int>(-count, 2));
  } catch (int width) {
    totals.sums[0] = __builtin_abs(width);
  }
  long sum = 0;
  for (long part : totals.sums)
    sum += part;
  printf("%ld\n", sum);
}
