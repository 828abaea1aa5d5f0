// The L2 norm, with a tolerance of its own; and its CPU version.
#include <warpgauge/cpu.hpp>

namespace {
using namespace warpgauge;
using namespace warpgauge::general;

const NewOperation norm({
    .name = "norm",
    .roundings = 1,  // a square, and likewise the root
    .buffers = {{"x"}, {"norm", Role::output, one}},
    .reference =
        [](Arrays& v) {
          const Input& x = v.input("x");
          Sum squares;
          for (std::uint64_t i = 0; i < x.size(); ++i) squares += x[i] * x[i];
          Output& out = v.output("norm");
          const Exact root = std::sqrt(squares.value());
          out.expect(0, root, std::sqrt(squares.value() + out.tolerance(squares)) - root);
        },
});

template <typename T>
struct Loop {
  static Plan plan(const Problem& /*problem*/) { return {}; }
  static void enqueue(const Call& c) {
    const T* x = c.buffer<T>("x");
    double squares = 0;
    for (std::uint64_t i = 0; i < c.problem.size; ++i) squares += double{x[i]} * x[i];
    *c.buffer<T>("norm") = static_cast<T>(std::sqrt(squares));
  }
};
const CpuVariant<Loop, float> loop({"norm", "loop", BlockChoice::variant});

}  // namespace
