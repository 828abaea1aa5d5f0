// Between the bits of an element and its value, for a type known at run time.
#pragma once

#include <bit>
#include <cmath>
#include <cstdint>
#include <cstdlib>
#include <cstring>

#include "warpgauge/operation.hpp"
#include "warpgauge/small_floats.hpp"
#include "worker/reference/inputs.hpp"

namespace warpgauge {

// `Value` is Exact, or double for the element types, all of which it holds.
template <typename Value = Exact>
Value value_of(Type type, std::uint64_t bits) {
  const auto narrow = static_cast<std::uint16_t>(bits);
  switch (type) {
    case Type::i32:
      return static_cast<std::int32_t>(bits);
    case Type::f32:
      return std::bit_cast<float>(static_cast<std::uint32_t>(bits));
    case Type::f64:
      return std::bit_cast<double>(bits);
    case Type::f16:
      return static_cast<float>(std::bit_cast<Half>(narrow));
    case Type::bf16:
      return static_cast<float>(std::bit_cast<BFloat16>(narrow));
    case Type::i64:
      return static_cast<Value>(static_cast<std::int64_t>(bits));
    case Type::i8:
      return static_cast<Value>(static_cast<std::int8_t>(bits));
  }
  std::abort();
}

// Where the value lies between two floats, the one whose last bit is set. Rounding that to a
// narrower type gives what rounding the value itself would (Boldo and Melquiond, 2008).
inline float rounded_to_odd(Exact value) {
  const auto nearest = static_cast<float>(value);
  if (nearest == value || !std::isfinite(nearest) || std::bit_cast<std::uint32_t>(nearest) % 2 == 1)
    return nearest;
  return std::nextafter(nearest, value > nearest ? INFINITY : -INFINITY);
}

// Rounds once, to the nearest value of a floating-point type. An integer is cut towards zero, must
// fit 64 bits, and wraps.
inline std::uint64_t bits_of(Type type, Exact value) {
  switch (type) {
    case Type::i32:
      if (std::fabs(value) > 0x1p53L)
        return static_cast<std::uint32_t>(static_cast<std::int64_t>(value));
      // By way of double, since x86 converts a long double to an integer slowly.
      return static_cast<std::uint32_t>(static_cast<std::int64_t>(static_cast<double>(value)));
    case Type::f32:
      return std::bit_cast<std::uint32_t>(static_cast<float>(value));
    case Type::f64:
      return std::bit_cast<std::uint64_t>(static_cast<double>(value));
    case Type::f16:
      return Half(rounded_to_odd(value)).bits;
    case Type::bf16:
      return BFloat16(rounded_to_odd(value)).bits;
    case Type::i64:
      return static_cast<std::uint64_t>(static_cast<std::int64_t>(value));
    case Type::i8:
      return static_cast<std::uint8_t>(static_cast<std::int64_t>(static_cast<double>(value)));
  }
  std::abort();
}

// The same, but an integer too is the nearest.
inline std::uint64_t nearest_bits(Type type, Exact value) {
  return bits_of(type, is_integer(type) ? std::rint(value) : value);
}

// The value of element `i`. References ask for billions, so each type has a function of its own.
using ElementValue = double (*)(const FillPattern& content, std::uint64_t i);
ElementValue element_value_for(Type type);

// The bits of element `index` of a vector in host memory.
inline std::uint64_t bits_at(const void* vector, Type type, std::uint64_t index) {
  return with_word(type, [&](auto word) -> std::uint64_t {
    std::memcpy(&word, static_cast<const std::byte*>(vector) + index * sizeof word, sizeof word);
    return word;
  });
}

}  // namespace warpgauge
