// A sum over a thread-block cluster, for compute capability 9.0 and up. Every warp sends its sum
// straight into the first block's shared memory.
#pragma once

#include "common/block_sum.cuh"
#include "common/cluster_mail.cuh"
#include "common/tuned_variant.hpp"

namespace warpgauge {

// Marks a kernel that is only ever launched as a cluster, which spares it asking at run time.
#if __CUDA_ARCH__ >= 900
#define WARPGAUGE_ALWAYS_A_CLUSTER __cluster_dims__()
#else
#define WARPGAUGE_ALWAYS_A_CLUSTER
#endif

// Lives in shared memory. The grid is one cluster, of `blocks` blocks.
template <typename Value, unsigned Block>
class ClusterSum {
 public:
  // Every thread calls this first.
  __device__ void open(unsigned blocks) {
    if (threadIdx.x == 0) arrivals_.expect(blocks * warps * sizeof(Value));
    start_cluster_meeting();
  }

  // Every thread brings its value. The cluster's first thread gets the total.
  __device__ Value close(Value value, unsigned blocks) {
    value = warp_sum(value);
    finish_cluster_meeting();
    if (threadIdx.x % warp_size == 0)
      arrivals_.send(0, &warp_sums_[blockIdx.x * warps + threadIdx.x / warp_size], value);
    if (blockIdx.x != 0 || threadIdx.x >= warp_size) return value;

    arrivals_.wait();
    value = Value{};
#pragma unroll
    for (unsigned first = 0; first < largest_cluster * warps; first += warp_size) {
      if (first + threadIdx.x < blocks * warps) value += warp_sums_[first + threadIdx.x];
    }
    return warp_sum(value);
  }

 private:
  static constexpr unsigned warps = Block / warp_size;

  alignas(8) Value warp_sums_[largest_cluster * warps];
  Arrivals arrivals_;
};

}  // namespace warpgauge
