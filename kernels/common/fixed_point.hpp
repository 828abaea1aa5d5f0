// A Kulisch accumulator: an integer, in units of the smallest double, that is wide enough for any
// sum of doubles. Adding to it never rounds, so the order does not matter.
#pragma once

#include <bit>
#include <cmath>
#include <cstdint>

#include "common/terms.hpp"

// Unrolled, these loops would hold every word in a register, in each kernel that might call them.
#ifdef __CUDA_ARCH__
#define WARPGAUGE_ROLLED _Pragma("unroll 1")
#else
#define WARPGAUGE_ROLLED
#endif

namespace warpgauge {

// Zero bytes are zero, and two are added by adding their words.
struct FixedPoint {
  // A digit has 32 bits in a word of 64, so that carries can wait for this many additions.
  static constexpr std::uint64_t additions_between_carries = 1U << 30U;
  static constexpr int digit_count = 68;  // a double's 2098 places, 64 for a count, and a sign
  static constexpr int unit_exponent = -1074;
  // These two words count the infinities of each sign. A NaN counts as both.
  static constexpr int above_all = digit_count;
  static constexpr int below_all = digit_count + 1;
  static constexpr int word_count = digit_count + 2;

  std::int64_t
      words[word_count];  // NOLINT(modernize-avoid-c-arrays): std::array is for the host only

  void add(double term) {
    if (!std::isfinite(term)) {
      words[above_all] += term < 0 ? 0 : 1;
      words[below_all] += term > 0 ? 0 : 1;
      return;
    }
    // A finite double is its significand, `place` places up.
    const auto bits = std::bit_cast<std::uint64_t>(term);
    const auto exponent = static_cast<unsigned>(bits >> 52U) & 0x7ffU;
    const std::uint64_t significand = (bits << 12U >> 12U) | (exponent != 0 ? 1ULL << 52U : 0);
    const unsigned place = exponent != 0 ? exponent - 1 : 0;
    const std::int64_t sign = term < 0 ? -1 : 1;
    const std::uint64_t low = significand << place % 32;
    const std::uint64_t high = significand >> 32U >> (32 - place % 32);
    words[place / 32] += sign * static_cast<std::uint32_t>(low);
    words[place / 32 + 1] += sign * static_cast<std::uint32_t>(low >> 32U);
    words[place / 32 + 2] += sign * static_cast<std::uint32_t>(high);
  }

  // A product of two floats is exact in a double.
  template <typename T, int Vectors>
  void add(const Terms<T, Vectors>& terms, std::uint64_t size) {
    static_assert(Vectors * sizeof(Accumulator<T>) <= sizeof(double));
    for (std::uint64_t i = 0; i < size; ++i) {
      double term = 1;
      for (const T* vector : terms.vectors) term *= static_cast<Accumulator<T>>(vector[i]);
      add(term);
      if ((i + 1) % additions_between_carries == 0) carry();
    }
  }

  // To nearest, and ties to even. A sum of zero is +0. It leaves the words meaningless.
  template <typename Result>
  WARPGAUGE_HOST_DEVICE Result rounded() {
    if (words[above_all] != 0) return words[below_all] != 0 ? NAN : INFINITY;
    if (words[below_all] != 0) return -INFINITY;
    carry();
    const bool is_negative = words[digit_count - 1] < 0;
    if (is_negative) {
      WARPGAUGE_ROLLED
      for (std::int64_t& word : words) word = -word;
      carry();
    }

    constexpr int precision = traits_of(Element<Result>::type).precision_bits;
    constexpr int lowest_place = (sizeof(Result) == 4 ? -149 : unit_exponent) - unit_exponent;
    int top = digit_count - 1;
    WARPGAUGE_ROLLED
    while (top > 0 && words[top] == 0) --top;
    int place = 32 * (top + 1);
    std::uint64_t kept = 0;
    WARPGAUGE_ROLLED
    while (place > lowest_place && kept >> (precision - 1U) == 0) kept = 2 * kept + bit(--place);
    place = place < lowest_place ? lowest_place : place;
    const int half = place > 0 ? place - 1 : 0;
    const bool has_half = place > 0 && bit(half) != 0;
    bool has_more = words[half / 32] % (std::int64_t{1} << half % 32) != 0;
    WARPGAUGE_ROLLED
    for (int lower = 0; lower < half / 32; ++lower) has_more |= words[lower] != 0;
    if (has_half && (has_more || kept % 2 != 0)) ++kept;

    const auto size = static_cast<Result>(ldexp(static_cast<double>(kept), place + unit_exponent));
    return is_negative ? -size : size;
  }

 private:
  // Leaves every digit but the highest from 0 up to 2^32.
  WARPGAUGE_HOST_DEVICE void carry() {
    std::int64_t carried = 0;
    WARPGAUGE_ROLLED
    for (int digit = 0; digit + 1 < digit_count; ++digit) {
      carried += words[digit];
      words[digit] = static_cast<std::uint32_t>(carried);
      carried >>= 32U;
    }
    words[digit_count - 1] += carried;
  }

  [[nodiscard]] WARPGAUGE_HOST_DEVICE std::uint64_t bit(int place) const {
    return words[place / 32] >> place % 32 & 1;
  }
};

}  // namespace warpgauge
