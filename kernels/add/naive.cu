// One element a thread.
#include "warpgauge/cuda.cuh"

namespace warpgauge {
namespace {

template <typename T>
__global__ void add_one(const T* a, const T* b, T* sums, std::uint64_t size) {
  const std::uint64_t i = thread_index();
  if (i < size) sums[i] = a[i] + b[i];
}

template <typename T>
struct NaiveAdd {
  static Plan plan(const Problem& problem) {
    return {.passes = {pass_of(add_one<T>, ceil_div(problem.size, problem.block), problem.block)}};
  }

  static void enqueue(const Call& call) {
    launch(call, 0, add_one<T>, call.input<T>(0), call.input<T>(1), call.output<T>(),
           call.problem.size);
  }
};

const CudaVariant<NaiveAdd> add({.operation = "add", .name = "naive", .deterministic = true});

}  // namespace
}  // namespace warpgauge
