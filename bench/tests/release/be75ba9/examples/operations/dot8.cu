// The int8 dot on the GPU.
#include <warpgauge/cuda.cuh>

namespace {
using namespace warpgauge;

using Total = unsigned long long;  // what atomicAdd takes; it wraps as a signed total does

__global__ void dot8(const std::int8_t* x, const std::int8_t* w, std::uint64_t size, Total* dot) {
  std::int64_t sum = 0;
  for (auto i = thread_index(); i < size; i += thread_count()) sum += std::int64_t{x[i]} * w[i];
  atomicAdd(dot, static_cast<Total>(sum));
}

template <typename T>
struct Plain {
  static Plan plan(const Problem& p) {
    return {.passes = {pass_of(dot8, p.device.multiprocessors, p.block)}};
  }
  static void enqueue(const Call& c) {
    check_cuda(cudaMemsetAsync(c.buffer<Total>("dot"), 0, sizeof(Total), stream_of(c)));
    launch(c, 0, dot8, c.buffer<T>("x"), c.buffer<T>("w"), c.problem.size, c.buffer<Total>("dot"));
  }
};
const CudaVariant<Plain, std::int8_t> plain({"dot8", "plain"});

}  // namespace
