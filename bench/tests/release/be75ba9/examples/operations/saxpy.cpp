// y = a·x + y, in place and with a scalar; and its CPU version.
#include <warpgauge/cpu.hpp>

namespace {
using namespace warpgauge;
using namespace warpgauge::general;

const NewOperation saxpy({
    .name = "saxpy",
    .roundings = 1,  // the product
    .buffers = {{"x"}, {"y", Role::both}},
    .scalars = {{"a", 1.5}},
    .reference =
        [](Arrays& v) {
          const Input& x = v.input("x");
          const Input& y = v.input("y");
          Output& out = v.output("y");
          const double a = v.scalar("a");
          for (std::uint64_t i = 0; i < x.size(); ++i) out.expect(i, Sum() + a * x[i] + y[i]);
        },
});

template <typename T>
struct Loop {
  static Plan plan(const Problem& /*problem*/) { return {}; }
  static void enqueue(const Call& c) {
    const auto a = static_cast<T>(c.scalar("a"));
    const T* x = c.buffer<T>("x");
    T* y = c.buffer<T>("y");
    for (std::uint64_t i = 0; i < c.problem.size; ++i) y[i] += a * x[i];
  }
};
const CpuVariant<Loop, float, double> loop({"saxpy", "loop", BlockChoice::variant});

}  // namespace
