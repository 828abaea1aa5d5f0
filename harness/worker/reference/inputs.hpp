// The contents of buffers. Element i follows from a key and i alone, so the CPU and the GPU each
// make the same input, in any order and without a copy.
#pragma once

#include <cstdint>
#include <cstring>
#include <stdexcept>

#include "base/random.hpp"
#include "warpgauge/operation.hpp"

namespace warpgauge {

enum class Pattern : std::uint8_t {
  exact,     // integers that sum without rounding
  random,    // every bit of the type in use
  constant,  // the key's low bits, in every element
};

// Indices of a vector, rising.
struct Places {
  static constexpr unsigned most = 4;

  unsigned count = 0;
  std::uint64_t at[most] = {};  // NOLINT(modernize-avoid-c-arrays): std::array is for the host only

  [[nodiscard]] WARPGAUGE_HOST_DEVICE bool has(std::uint64_t i) const {
    bool found = false;
    for (unsigned place = 0; place < most; ++place) found |= place < count && at[place] == i;
    return found;
  }
};

// What the distinct rows of a matrix are for. row_inputs.hpp makes them.
enum class RowSet : std::uint8_t {
  none,  // it is no matrix
  whole_numbers,
  random,
  hard,
  planted,          // one of `planted_bits` among the key's
  order_sensitive,  // whose results show the order of their additions
  wide_range,
  weights,
};

// A matrix of `count` rows, made of the distinct rows from number `first` on.
struct RowLayout {
  RowSet set = RowSet::none;
  std::uint64_t cols = 1;
  std::uint64_t count = 1;
  std::uint64_t distinct = 1;  // the count, or else an even number from 4 up
  std::uint64_t first = 0;

  // Which of them a row is, from 0. Each appears; neighbours differ; the first and the last are
  // unique.
  [[nodiscard]] WARPGAUGE_HOST_DEVICE std::uint64_t distinct_of(std::uint64_t row) const {
    if (row + 1 == count) return distinct - 1;
    if (row + 1 < distinct) return row;
    const std::uint64_t pair = (scramble(row) >> 32U) * (distinct / 2 - 1) >> 32U;
    return 1 + 2 * pair + (row - 1) % 2;
  }
};

struct FillPattern {
  Type type = Type::f32;
  Pattern pattern = Pattern::constant;
  std::uint64_t key = 0;
  std::uint32_t range =
      0;           // exact: the most sevens either side of 1; random integer: the bits in use
  Places planted;  // these hold `planted_bits` instead
  std::uint64_t planted_bits = 0;
  RowLayout rows{};  // for a matrix, in place of the pattern
};

// Every exact element is 1 more than a multiple of 7, and so is every product of them. No term is
// zero, and terms that are lost or repeated cannot cancel unless their count is a multiple of 7,
// which no warp, pack or power-of-two tile is. Taking 7 off one element in seven makes the mean
// zero, so partial sums grow only with the square root of their length.
WARPGAUGE_HOST_DEVICE inline std::int32_t exact_value(std::uint64_t noise, std::uint32_t range) {
  const auto below = [](std::uint64_t bits, std::uint32_t bound) {
    return static_cast<std::int32_t>((bits & 0xffffffffU) * bound >> 32U);
  };
  const std::int32_t sevens = below(noise, 2 * range + 1) - static_cast<std::int32_t>(range);
  return 7 * (sevens - (below(noise >> 32U, 7) == 0 ? 1 : 0)) + 1;
}

// `steps` counts the type's values upwards from 1, or downwards if it is negative.
WARPGAUGE_HOST_DEVICE inline std::uint64_t float_bits(const TypeTraits& type, bool negative,
                                                      std::int64_t steps) {
  const std::uint64_t one = ((1ULL << (type.exponent_bits - 1)) - 1) << (type.precision_bits - 1);
  return (one + steps) | (negative ? 1ULL << (8 * type.size_bytes - 1) : 0);
}

// The type must hold the value, which is never zero.
WARPGAUGE_HOST_DEVICE inline std::uint64_t small_integer_bits(Type type, std::int32_t value) {
  if (is_integer(type)) return static_cast<std::uint32_t>(value);
  const auto size = static_cast<float>(value < 0 ? -value : value);
  std::uint32_t bits = 0;
  memcpy(&bits, &size, sizeof bits);
  const std::int64_t steps = std::int64_t{bits - 0x3f800000U} << 29U;  // as a double's
  return float_bits(traits_of(type), value < 0, steps >> (53 - traits_of(type).precision_bits));
}

// Floats are from 0.25 up to 1 in size, and integers fill `range` bits. One in eight is negative:
// with mostly one sign, the error bound is small beside the total.
WARPGAUGE_HOST_DEVICE inline std::uint64_t random_bits(Type type, std::uint64_t noise,
                                                       std::uint32_t range) {
  const bool negative = noise >> 61U == 0;
  if (!is_integer(type)) {
    const std::int64_t choices = std::int64_t{1} << traits_of(type).precision_bits;
    return float_bits(traits_of(type), negative, (noise & (choices - 1)) - choices);
  }
  const std::uint32_t top = 1U << (range - 1);
  const std::uint32_t size = top | (static_cast<std::uint32_t>(noise) & (top - 1));
  return negative ? 0U - size : size;
}

WARPGAUGE_HOST_DEVICE inline std::uint64_t element_bits(const FillPattern& content,
                                                        std::uint64_t i) {
  if (content.planted.count != 0 && content.planted.has(i)) return content.planted_bits;
  if (content.pattern == Pattern::constant) {
    return content.key & (~0ULL >> (64 - 8 * size_bytes(content.type)));
  }
  const std::uint64_t noise = random_at(content.key, i);
  if (content.pattern == Pattern::random) return random_bits(content.type, noise, content.range);
  return small_integer_bits(content.type, exact_value(noise, content.range));
}

// A vector's hash is the wrapping sum of these, so it too can be computed in any order.
WARPGAUGE_HOST_DEVICE constexpr std::uint64_t element_hash(std::uint64_t bits, std::uint64_t i) {
  return random_at(bits, i);
}

// NaN in every floating-point type, and large as an integer. Each `mark`, 0 to 15, gives different
// bits, so that poison copied from one buffer to another shows.
FillPattern poison(Type type, unsigned mark);

// Input `index` of an operation. Each seed gives different values.
FillPattern input_pattern(const Operation& operation, Type type, std::uint64_t size,
                          Pattern pattern, std::uint64_t seed, int index);

// Calls `use` with a zero of the unsigned type that is as wide as an element.
template <typename Use>
auto with_word(Type type, const Use& use) {
  if (size_bytes(type) == 1) return use(std::uint8_t{});
  if (size_bytes(type) == 2) return use(std::uint16_t{});
  if (size_bytes(type) == 4) return use(std::uint32_t{});
  if (size_bytes(type) == 8) return use(std::uint64_t{});
  throw std::logic_error("no word has the width of this type");
}

}  // namespace warpgauge
