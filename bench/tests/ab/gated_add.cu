// One worker that stands for several builds: GATED_STEPS gives its add that many needless steps,
// and GATED_CLEAR a needless memset.
#include <cstdlib>

#include <string>
#include "warpgauge/cuda.cuh"

namespace warpgauge {
namespace {

// Each step waits for the last, and the compiler cannot know that `one` changes nothing.
__global__ void add_slowly(const float* a, const float* b, float* sums, std::uint64_t size,
                           float one, int steps) {
  const std::uint64_t i = thread_index();
  if (i >= size) return;
  float sum = a[i] + b[i];
#pragma unroll 1
  for (int step = 0; step < steps; ++step) sum *= one;
  sums[i] = sum;
}

template <typename T>
struct GatedAdd {
  static Plan plan(const Problem& problem) {
    return {.passes = {pass_of(add_slowly, ceil_div(problem.size, problem.block), problem.block)}};
  }

  static void enqueue(const Call& call) {
    static const char* const setting = std::getenv("GATED_STEPS");
    static const int steps = setting == nullptr ? 1 : std::stoi(setting);
    static const bool clears = std::getenv("GATED_CLEAR") != nullptr;
    if (clears) check_cuda(cudaMemsetAsync(call.output<T>(), 0, sizeof(T), stream_of(call)));
    launch(call, 0, add_slowly, call.input<T>(0), call.input<T>(1), call.output<T>(),
           call.problem.size, 1.0F, steps);
  }
};

const CudaVariant<GatedAdd, float> gated({.operation = "add", .name = "gated"});

}  // namespace
}  // namespace warpgauge
