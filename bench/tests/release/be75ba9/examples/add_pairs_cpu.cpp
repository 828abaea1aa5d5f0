// The same variant for `--device cpu`.
#include <warpgauge/cpu.hpp>

namespace {
using namespace warpgauge;

template <typename T>
struct AddPairs {
  static Plan plan(const Problem& /*problem*/) { return {}; }

  static void enqueue(const Call& call) {
    const T* a = call.input<T>(0);
    const T* b = call.input<T>(1);
    T* sums = call.output<T>();
    const std::uint64_t size = call.problem.size;
    for (std::uint64_t i = 0; i < size; i += 2) {
      sums[i] = a[i] + b[i];
      if (i + 1 < size) sums[i + 1] = a[i + 1] + b[i + 1];
    }
  }
};

const CpuVariant<AddPairs> pairs(
    {.operation = "add", .name = "pairs", .block = BlockChoice::variant, .deterministic = true});

}  // namespace
