// axpy for `--device cpu`.
#include <warpgauge/cpu.hpp>

#include "axpy.hpp"

namespace {
using namespace warpgauge;

template <typename T>
struct Axpy {
  static Plan plan(const Problem& /*problem*/) { return {}; }

  static void enqueue(const Call& call) {
    const T* x = call.input<T>(0);
    const T* y = call.input<T>(1);
    T* out = call.output<T>();
    const std::uint64_t size = call.problem.size;
    for (std::uint64_t visit = 0; visit < axpy_visits(size); ++visit) {
      const std::uint64_t i = visit < size ? visit : visit - size;
      out[i] = axpy_scale * x[i] + y[i];
    }
  }
};

const CpuVariant<Axpy, float, double> plain(
    {.operation = "axpy", .name = "plain", .block = BlockChoice::variant, .deterministic = true});

}  // namespace
