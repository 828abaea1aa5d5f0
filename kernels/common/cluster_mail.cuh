// Sends values straight into the shared memory of another block of a cluster, for compute
// capability 9.0 and up. Nothing goes through global memory and nothing needs a fence.
#pragma once

#include <cstdint>
#include <cstring>

namespace warpgauge {

// Lives in shared memory, and counts the bytes that arrive in its block. It serves once.
class Arrivals {
 public:
  // One thread calls this, before the cluster meets.
  __device__ void expect([[maybe_unused]] unsigned bytes) {
#if __CUDA_ARCH__ >= 900
    asm volatile(
        "mbarrier.init.shared.b64 [%0], 1;"
        "mbarrier.arrive.expect_tx.shared.b64 _, [%0], %1;"
        "fence.mbarrier_init.release.cluster;" ::"r"(shared_address(&barrier_)),
        "r"(bytes));
#endif
  }

  // Stores `value` in the copy of `slot` that block `rank` has.
  template <typename Value>
  __device__ void send([[maybe_unused]] unsigned rank, [[maybe_unused]] Value* slot,
                       [[maybe_unused]] const Value& value) {
#if __CUDA_ARCH__ >= 900
    const unsigned target = in_block(rank, slot);
    const unsigned barrier = in_block(rank, &barrier_);
    if constexpr (sizeof(Value) == 4) {
      std::uint32_t word = 0;
      memcpy(&word, &value, sizeof value);
      asm volatile(
          "st.async.shared::cluster.mbarrier::complete_tx::bytes.b32 [%0], %1, [%2];" ::"r"(target),
          "r"(word), "r"(barrier)
          : "memory");
    } else {
      std::uint64_t words[sizeof value / 8];
      memcpy(words, &value, sizeof value);
#pragma unroll
      for (unsigned word = 0; word < sizeof value / 8; ++word) {
        asm volatile(
            "st.async.shared::cluster.mbarrier::complete_tx::bytes.b64 [%0], %1, [%2];" ::"r"(
                target + 8 * word),
            "l"(words[word]), "r"(barrier)
            : "memory");
      }
    }
#endif
  }

  __device__ void wait() {
#if __CUDA_ARCH__ >= 900
    unsigned done = 0;
    while (done == 0) {
      asm volatile(
          "{ .reg .pred p;"
          "mbarrier.try_wait.parity.acquire.cluster.shared.b64 p, [%1], 0;"
          "selp.u32 %0, 1, 0, p; }"
          : "=r"(done)
          : "r"(shared_address(&barrier_))
          : "memory");
    }
#endif
  }

 private:
  __device__ static unsigned shared_address(const void* pointer) {
    return static_cast<unsigned>(__cvta_generic_to_shared(pointer));
  }

#if __CUDA_ARCH__ >= 900
  __device__ static unsigned in_block(unsigned rank, const void* pointer) {
    unsigned address = shared_address(pointer);
    asm("mapa.shared::cluster.u32 %0, %0, %1;" : "+r"(address) : "r"(rank));
    return address;
  }
#endif

  std::uint64_t barrier_;
};

// Every thread calls the first at its start and the second before anything is sent, so that the
// blocks meet while their loads are under way.
__device__ inline void start_cluster_meeting() {
#if __CUDA_ARCH__ >= 900
  asm volatile("barrier.cluster.arrive.relaxed;");
#endif
}

__device__ inline void finish_cluster_meeting() {
#if __CUDA_ARCH__ >= 900
  asm volatile("barrier.cluster.wait;" ::: "memory");
#endif
}

}  // namespace warpgauge
