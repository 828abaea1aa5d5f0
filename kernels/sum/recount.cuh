// A block's exact sum of finite terms, in fixed point.
//
// Shared memory adds only 32-bit words atomically, so a digit here has 16 bits, and the rest of its
// word is room for carries. Each lane has digits of its own, so that no two meet in a bank.
#pragma once

#include "common/block_sum.cuh"
#include "common/fixed_point.hpp"
#include "warpgauge/cuda.cuh"

namespace warpgauge {

// Lives in shared memory. All the threads of a block call each function.
template <typename T, int Vectors>
class BlockRecount {
 public:
  // What one call may be given without a word overflowing, even in a block of one thread.
  __device__ static std::uint64_t most_terms() {
    return (std::uint64_t{1} << 14U) * min(blockDim.x, warp_size);
  }

  // Adds the terms from `first` up to `end` onto `total`.
  __device__ void add(const Terms<T, Vectors>& terms, std::uint64_t first, std::uint64_t end,
                      FixedPoint& total) {
    for (unsigned i = threadIdx.x; i < digit_count * warp_size; i += blockDim.x) digits_[i] = 0;
    __syncthreads();
    Terms<T, Vectors> own = terms;
    for (const T*& vector : own.vectors) vector += first;
    const auto count = static_cast<unsigned>(end - first);
    // One block's speed is that of its instructions, so a batch has no branch.
    constexpr unsigned batch = 8;
    unsigned i = threadIdx.x;
#pragma unroll 1
    for (; i + (batch - 1) * blockDim.x < count; i += batch * blockDim.x) {
      double loaded[batch];
#pragma unroll
      for (unsigned b = 0; b < batch; ++b) loaded[b] = FixedPoint::term_at(own, i + b * blockDim.x);
#pragma unroll
      for (const double term : loaded) add(term);
    }
#pragma unroll 1
    for (; i < count; i += blockDim.x) add(FixedPoint::term_at(own, i));
    __syncthreads();
#pragma unroll 1
    for (unsigned digit = threadIdx.x; digit < digit_count; digit += blockDim.x)
      hand_over(digit, total);
    __syncthreads();
  }

 private:
  // Below `low_place`, and from `high_place` up, no term has a bit.
  static constexpr bool is_double = std::is_same_v<T, double>;
  static constexpr int term_bits = Vectors * traits_of(Element<T>::type).precision_bits;
  static constexpr int low_place = is_double ? 0 : 1074 - 149 * Vectors - term_bits;
  static constexpr int high_place = 1074 + (is_double ? 1024 : 128 * Vectors);
  static constexpr unsigned first_digit = low_place / 16;
  static constexpr unsigned digits_of_a_term = ceil_div(term_bits + 15, 16);
  static constexpr unsigned digit_count = high_place / 16 + 2 - first_digit;

  __device__ void add(double term) {
    using Signed = std::conditional_t<(term_bits < 32), int, std::int64_t>;
    constexpr int unused_bits = 53 - term_bits;
    const auto [significand, lowest, sign] = FixedPoint::parts_of(term);
    const unsigned place = max(lowest + unused_bits, unsigned{low_place});  // for a zero
    const auto size = static_cast<Signed>(significand >> unused_bits);
    const std::int64_t value = sign < 0 ? -size : size;
    const std::int64_t shifted = static_cast<std::uint64_t>(value) << place % 16;
    int* const own = digits_ + (place / 16 - first_digit) * warp_size + threadIdx.x % warp_size;
    // In two's complement only the highest digit has a sign.
    constexpr unsigned highest = digits_of_a_term - 1;
#pragma unroll
    for (unsigned d = 0; d < highest; ++d)
      atomicAdd(own + d * warp_size, static_cast<int>(shifted >> 16 * d & 0xffff));
    atomicAdd(own + highest * warp_size,
              static_cast<int>(value >> 1U >> (16 * highest - 1 - place % 16)));
  }

  __device__ void hand_over(unsigned digit, FixedPoint& total) const {
    std::int64_t sum = 0;
#pragma unroll 8
    for (unsigned lane = 0; lane < warp_size; ++lane)
      sum += digits_[digit * warp_size + (digit + lane) % warp_size];
    if (sum == 0) return;
    const unsigned index = first_digit + digit;
    if (index % 2 != 0) sum *= 1 << 16;
    auto* const words = reinterpret_cast<unsigned long long*>(total.words) + index / 2;
    atomicAdd(words, static_cast<std::uint32_t>(sum));
    atomicAdd(words + 1, sum >> 32U);
  }

  int digits_[digit_count * warp_size];
};

}  // namespace warpgauge
