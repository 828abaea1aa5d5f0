// The argmax on the GPU. One atomic maximum takes a value's rank and its index together.
#include <warpgauge/cuda.cuh>

namespace {
using namespace warpgauge;

using Key = unsigned long long;

__global__ void find_key(const float* x, std::uint64_t size, Key* best) {
  Key own = 0;
  for (auto i = thread_index(); i < size; i += thread_count()) {
    const unsigned bits = __float_as_uint(x[i] + 0.0F);  // -0 is then 0
    const unsigned rank = (bits >> 31U) != 0 ? ~bits : bits | 0x80000000U;
    if (!isnan(x[i])) own = max(own, Key{rank} << 32U | ~static_cast<unsigned>(i));
  }
  atomicMax(best, own);
}

__global__ void take_index(Key* best) { *best = ~static_cast<unsigned>(*best); }

template <typename T>
struct Plain {
  static Plan plan(const Problem& p) {
    if (p.size > UINT32_MAX) return Plan::refused("A key has 32 bits for the index.");
    return {.passes = {pass_of(find_key, p.device.multiprocessors, p.block),
                       pass_of(take_index, 1, 1)}};
  }
  static void enqueue(const Call& c) {
    check_cuda(cudaMemsetAsync(c.buffer<Key>("index"), 0, sizeof(Key), stream_of(c)));
    launch(c, 0, find_key, c.buffer<T>("x"), c.problem.size, c.buffer<Key>("index"));
    launch(c, 1, take_index, c.buffer<Key>("index"));
  }
};
const CudaVariant<Plain, float> plain({"first_max", "plain"});

}  // namespace
