// Step 1: what people write first.
//
// Each launch adds the upper half of the values onto the lower half, through global memory, until
// one is left. Rounding the half up keeps the middle value of an odd count. It takes log2(n)
// launches, and moves about three times the bytes that it has to.
#pragma once

#include "common/terms.hpp"
#include "warpgauge/cuda.cuh"

namespace warpgauge {

template <typename T, int Vectors>
__global__ void halve(Terms<T, Vectors> terms, std::uint64_t count, Accumulator<T>* sums) {
  const std::uint64_t half = ceil_div(count, 2);
  const std::uint64_t i = thread_index();
  if (i >= half) return;
  sums[i] = i + half < count ? terms[i] + terms[i + half] : terms[i];
}

template <typename T, int Vectors>
struct NaiveSum {
  using Sum = Accumulator<T>;

  static Plan plan(const Problem& problem) {
    std::uint64_t count = ceil_div(problem.size, 2);
    Plan plan{.scratch_bytes = count * sizeof(Sum), .depth = halvings(problem.size)};
    plan.passes.push_back(
        pass_of(halve<T, Vectors>, ceil_div(count, problem.block), problem.block));
    while (count > 1) {
      count = ceil_div(count, 2);
      plan.passes.push_back(pass_of(halve<Sum, 1>, ceil_div(count, problem.block), problem.block));
    }
    return plan;
  }

  static void enqueue(const Call& call) {
    Sum* const sums = call.scratch<Sum>();
    const auto target = [&](std::uint64_t count) { return count <= 2 ? call.output<Sum>() : sums; };
    std::uint64_t count = call.problem.size;
    launch(call, 0, halve<T, Vectors>, Terms<T, Vectors>::of(call), count, target(count));
    for (std::size_t pass = 1; pass < call.plan.passes.size(); ++pass) {
      count = ceil_div(count, 2);
      launch(call, pass, halve<Sum, 1>, Terms<Sum, 1>{{sums}}, count, target(count));
    }
  }
};

}  // namespace warpgauge
