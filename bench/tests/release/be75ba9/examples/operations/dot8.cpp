// A dot product of int8 vectors, with inputs of its own; and its CPU version.
#include <numeric>
#include <warpgauge/cpu.hpp>

namespace {
using namespace warpgauge;
using namespace warpgauge::general;

// Every other weight changes its sign, so that both ends of the range are used.
double weight(const Problem& /*problem*/, std::uint64_t i, double usual) {
  return i % 2 == 0 ? usual : -usual;
}

const NewOperation dot8({
    .name = "dot8",
    .buffers = {{"x"},
                {.name = "w", .value = weight},
                {"dot", Role::output, one, accumulator_type}},
    .reference =
        [](Arrays& v) {
          const Input& x = v.input("x");
          const Input& w = v.input("w");
          Sum sum;
          for (std::uint64_t i = 0; i < x.size(); ++i) sum += x[i] * w[i];
          v.output("dot").expect(0, sum);
        },
});

template <typename T>
struct Loop {
  static Plan plan(const Problem& /*problem*/) { return {}; }
  static void enqueue(const Call& c) {
    const T* x = c.buffer<T>("x");
    *c.buffer<std::int64_t>("dot") =
        std::inner_product(x, x + c.problem.size, c.buffer<T>("w"), std::int64_t{0});
  }
};
const CpuVariant<Loop, std::int8_t> loop({"dot8", "loop", BlockChoice::variant});

}  // namespace
