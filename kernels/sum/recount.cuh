// A block's exact sum of finite terms, in fixed point.
//
// Shared memory adds only 32-bit words atomically, so a digit here has 16 bits, and the rest of its
// word is room for carries. Each lane has digits of its own, so that no two meet in a bank.
#pragma once

#include <limits>

#include "common/block_sum.cuh"
#include "common/fixed_point.hpp"
#include "common/pack.cuh"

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
    // One block has too few warps to hide a load, so each batch is loaded while the one before it
    // is added. Zeros fill a batch up.
    constexpr int batch = 8;
    const auto step = static_cast<int>(blockDim.x);
    Terms<T, Vectors> own = terms;
    for (const T*& vector : own.vectors) vector += first + threadIdx.x;
    struct Batch {
      T factors[batch][Vectors];
    } waiting{};
#pragma unroll 1
    for (auto left = static_cast<int>(end - first - threadIdx.x); left > -batch * step;) {
      Batch loaded;
#pragma unroll
      for (auto& factors : loaded.factors) {
#pragma unroll
        for (int v = 0; v < Vectors; ++v) {
          __builtin_assume(__isGlobal(own.vectors[v]));
          factors[v] = left > 0 ? *own.vectors[v] : T{};
          own.vectors[v] += blockDim.x;
        }
        left -= step;
      }
      __syncwarp(__activemask());  // or the compiler would put the loads off
#pragma unroll
      for (const auto& factors : waiting.factors) {
        Real term = 1;
        for (const T factor : factors) term *= static_cast<Accumulator<T>>(factor);
        add(term);
      }
      waiting = loaded;
    }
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

  // Holds a term exactly.
  using Real = std::conditional_t<Vectors == 1, Accumulator<T>, double>;
  using RealBits = std::conditional_t<sizeof(Real) == 8, std::uint64_t, std::uint32_t>;
  static constexpr int fraction_bits = std::numeric_limits<Real>::digits - 1;
  static constexpr int bias = std::numeric_limits<Real>::max_exponent - 1;

  __device__ static Real two_to(int exponent) {
    return same_bits<Real>(static_cast<RealBits>(bias + exponent) << fraction_bits);
  }

  // In floating point, since shifts and masks would take twice as long.
  __device__ void add(Real term) {
    const int exponent =
        (static_cast<int>(same_bits<RealBits>(term) >> fraction_bits) & (2 * bias + 1)) - bias;
    const int digit = max(1074 + exponent - (term_bits - 1), low_place) >> 4;  // the lowest
    int* const own = digits_ + (digit - first_digit) * warp_size + threadIdx.x % warp_size;
    // The term in units of that digit. The whole factor could overflow.
    const Real root = two_to(1074 / 2 - 8 * digit);
    Real rest = term * root * root;
    // Adding this rounds a number to an integer, and leaves that in the low bits.
    const Real rounder = 3 * two_to(fraction_bits - 1);
#pragma unroll
    for (int d = digits_of_a_term - 1; d >= 0; --d) {
      const Real rounded = fma(rest, two_to(-16 * d), rounder);
      atomicAdd(own + d * warp_size,
                static_cast<int>(same_bits<RealBits>(rounded) - same_bits<RealBits>(rounder)));
      rest = fma(rounder - rounded, two_to(16 * d), rest);
    }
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
