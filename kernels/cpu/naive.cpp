// On one CPU core: a plain loop for add, and halving passes through memory for the sums. A single
// running total would be simpler, and in f32 it stops growing at 2^24.
#include "common/terms.hpp"
#include "cpu/family.hpp"

namespace warpgauge {
namespace {

template <typename T, int Vectors>
struct HalvingSum {
  using Sum = Accumulator<T>;

  static Plan plan(const Problem& problem) {
    return {.scratch_bytes = ceil_div(problem.size, 2) * sizeof(Sum),
            .depth = halvings(problem.size)};
  }

  static void enqueue(const Call& call) {
    const auto terms = Terms<T, Vectors>::of(call);
    const std::uint64_t size = call.problem.size;
    const std::uint64_t half = ceil_div(size, 2);
    Sum* const sums = call.scratch<Sum>();
    for (std::uint64_t i = 0; i < half; ++i) {
      sums[i] = i + half < size ? terms[i] + terms[i + half] : terms[i];
    }
    *call.output<Sum>() = halve_to_one(sums, half);
  }
};

const CpuFamily<LoopAdd, HalvingSum> naive("naive", BlockChoice::variant);

}  // namespace
}  // namespace warpgauge
