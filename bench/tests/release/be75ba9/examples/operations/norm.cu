// The L2 norm on the GPU, in two passes that meet in the scratch.
#include <warpgauge/cuda.cuh>

namespace {
using namespace warpgauge;

__global__ void add_squares(const float* x, std::uint64_t size, double* total) {
  double squares = 0;
  for (auto i = thread_index(); i < size; i += thread_count()) squares += double{x[i]} * x[i];
  if (squares != 0) atomicAdd(total, squares);
}

__global__ void take_root(const double* total, float* norm) {
  *norm = static_cast<float>(sqrt(*total));
}

template <typename T>
struct Plain {
  static Plan plan(const Problem& p) {
    return {.passes = {pass_of(add_squares, p.device.multiprocessors, p.block),
                       pass_of(take_root, 1, 1)},
            .scratch_bytes = sizeof(double)};
  }
  static void enqueue(const Call& c) {
    check_cuda(cudaMemsetAsync(c.scratch<double>(), 0, sizeof(double), stream_of(c)));
    launch(c, 0, add_squares, c.buffer<T>("x"), c.problem.size, c.scratch<double>());
    launch(c, 1, take_root, c.scratch<double>(), c.buffer<T>("norm"));
  }
};
const CudaVariant<Plain, float> plain({"norm", "plain"});

}  // namespace
