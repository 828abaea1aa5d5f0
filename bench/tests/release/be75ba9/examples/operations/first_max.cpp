// An argmax: the first index of the largest element, passing over NaN; and its CPU version.
#include <warpgauge/cpu.hpp>

namespace {
using namespace warpgauge;
using namespace warpgauge::general;

const NewOperation first_max({
    .name = "first_max",
    .buffers = {{"x"}, {"index", Role::output, one, always<Type::i64>}},
    .reference =
        [](Arrays& v) {
          const Input& x = v.input("x");
          std::uint64_t best = 0;
          for (std::uint64_t i = 1; i < x.size(); ++i) {
            if (x[i] > x[best] || std::isnan(x[best])) best = i;
          }
          v.output("index").expect(0, best);
        },
});

template <typename T>
struct Loop {
  static Plan plan(const Problem& /*problem*/) { return {}; }
  static void enqueue(const Call& c) {
    const T* x = c.buffer<T>("x");
    std::uint64_t best = 0;
    for (std::uint64_t i = 1; i < c.problem.size; ++i) {
      if (x[i] > x[best] || std::isnan(x[best])) best = i;
    }
    *c.buffer<std::uint64_t>("index") = best;
  }
};
const CpuVariant<Loop, float, double> loop({"first_max", "loop", BlockChoice::variant});

}  // namespace
