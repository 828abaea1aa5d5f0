// Row kernels for the CPU whose faults show only at other shapes, or in another process.
#include <unistd.h>

#include <cstdlib>
#include <fstream>
#include <numeric>

#include "faulty_kernel.hpp"
#include "warpgauge/cpu.hpp"

namespace warpgauge {
namespace {

Plan only_small(const Problem& problem) {
  return problem.size > 1U << 22U ? Plan::refused("Too large.") : Plan{};
}

void sum_whole_packs(const Call& call) {
  const std::uint64_t cols = call.problem.cols();
  for (std::uint64_t row = 0; row < call.problem.rows(); ++row) {
    const auto* const cells = call.input<std::int32_t>(0) + row * cols;
    call.output<std::int64_t>()[row] = std::accumulate(cells, cells + cols / 4 * 4, std::int64_t{});
  }
}

const FaultyKernel<Backend::cpu> loses_tails("rowsum", "loses_tails", sum_whole_packs, only_small);
const FaultyKernel<Backend::cpu> stalls(
    "rowsum", "stalls",
    [](const Call& call) {
      if (reinterpret_cast<std::uintptr_t>(call.input_data[0]) % 16 == 0)
        return sum_whole_packs(call);
      std::ofstream("stalled").put('\n');
      pause();
    },
    only_small);

// It adds backwards from as many rows as BACKWARDS_FROM says; with 0, in every other process.
template <typename T>
struct Fickle {
  static bool is_backwards(std::uint64_t rows) {
    const char* const from = std::getenv("BACKWARDS_FROM");
    if (from == nullptr || std::stoull(from) > 0)
      return from != nullptr && rows >= std::stoull(from);
    static const bool is_second = unlink("first") == 0 || !std::ofstream("first");
    return is_second;
  }

  static Plan plan(const Problem& /*problem*/) { return {}; }
  static void enqueue(const Call& call) {
    const std::uint64_t cols = call.problem.cols();
    const bool backwards = is_backwards(call.problem.rows());
    for (std::uint64_t row = 0; row < call.problem.rows(); ++row) {
      const std::span cells(call.input<T>(0) + row * cols, cols);
      call.output<T>()[row] = backwards ? std::accumulate(cells.rbegin(), cells.rend(), T{})
                                        : std::accumulate(cells.begin(), cells.end(), T{});
    }
  }
};

const CpuVariant<Fickle, float> fickle({"rowsum", "fickle", BlockChoice::variant});
const CpuVariant<Fickle, float> promising({.operation = "rowsum",
                                           .name = "promising",
                                           .block = BlockChoice::variant,
                                           .batch_invariant = true});

}  // namespace
}  // namespace warpgauge
