// Has L2 fetch what will be read later, a part for each block. From compute capability 9.0.
#pragma once

#include "warpgauge/cuda.cuh"

namespace warpgauge {

class ReadAhead {
 public:
  ReadAhead() = default;

  // `array` is cut into `parts`, and block b fetches what lies `distance_bytes` after part b.
  ReadAhead(const void* array, std::uint64_t size_bytes, std::uint64_t parts,
            std::uint64_t distance_bytes = 0)
      : first_(ceil_div(reinterpret_cast<std::uintptr_t>(array) + distance_bytes, unit) * unit),
        end_((reinterpret_cast<std::uintptr_t>(array) + size_bytes) / unit * unit),
        part_bytes_(static_cast<unsigned>(ceil_div(size_bytes, parts * unit) * unit)) {}

  // For one thread of each block.
  __device__ void request() const {
#if __CUDA_ARCH__ >= 900
    const std::uint64_t first = first_ + std::uint64_t{blockIdx.x} * part_bytes_;
    if (first >= end_) return;
    const auto bytes = static_cast<unsigned>(min(end_ - first, std::uint64_t{part_bytes_}));
    asm volatile("cp.async.bulk.prefetch.L2.global [%0], %1;" ::"l"(first), "r"(bytes));
#endif
  }

 private:
  static constexpr std::uint64_t unit = 16;

  std::uint64_t first_ = 0;
  std::uint64_t end_ = 0;
  unsigned part_bytes_ = 0;
};

}  // namespace warpgauge
