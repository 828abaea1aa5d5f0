// axpy on the GPU, one element a thread.
#include <warpgauge/cuda.cuh>

#include "axpy.hpp"

namespace {
using namespace warpgauge;

template <typename T>
__global__ void axpy(const T* x, const T* y, T* out, std::uint64_t size, std::uint64_t visits) {
  std::uint64_t i = thread_index();
  if (i >= visits) return;
  if (i >= size) i -= size;
  out[i] = axpy_scale * x[i] + y[i];
}

template <typename T>
struct Axpy {
  static Plan plan(const Problem& problem) {
    const std::uint64_t grid = ceil_div(axpy_visits(problem.size), problem.block);
    return {.passes = {pass_of(axpy<T>, grid, problem.block)}};
  }

  static void enqueue(const Call& call) {
    launch(call, 0, axpy<T>, call.input<T>(0), call.input<T>(1), call.output<T>(),
           call.problem.size, axpy_visits(call.problem.size));
  }
};

const CudaVariant<Axpy, float, double> plain({.operation = "axpy",
                                              .name = "plain",
                                              .deterministic = true});

}  // namespace
