// saxpy on the GPU, one element a thread.
#include <warpgauge/cuda.cuh>

namespace {
using namespace warpgauge;

template <typename T>
__global__ void saxpy(T a, const T* x, T* y, std::uint64_t size) {
  if (const std::uint64_t i = thread_index(); i < size) y[i] += a * x[i];
}

template <typename T>
struct Plain {
  static Plan plan(const Problem& p) {
    return {.passes = {pass_of(saxpy<T>, ceil_div(p.size, p.block), p.block)}};
  }
  static void enqueue(const Call& c) {
    launch(c, 0, saxpy<T>, static_cast<T>(c.scalar("a")), c.buffer<T>("x"), c.buffer<T>("y"),
           c.problem.size);
  }
};
const CudaVariant<Plain, float, double> plain({"saxpy", "plain"});

}  // namespace
