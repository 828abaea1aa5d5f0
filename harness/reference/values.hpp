// Between the bits of an element and its value, for a type known at run time.
#pragma once

#include <bit>
#include <cmath>
#include <cstdint>
#include <cstdlib>
#include <cstring>

#include "reference/inputs.hpp"
#include "warpgauge/operation.hpp"
#include "warpgauge/small_floats.hpp"

namespace warpgauge::inline reference {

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

// Rounds to the nearest value of a floating-point type. An integer must fit 64 bits, and wraps.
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
      return Half(static_cast<float>(value)).bits;
    case Type::bf16:
      return BFloat16(static_cast<float>(value)).bits;
    case Type::i64:
      return static_cast<std::uint64_t>(static_cast<std::int64_t>(value));
    case Type::i8:
      return static_cast<std::uint8_t>(static_cast<std::int64_t>(static_cast<double>(value)));
  }
  std::abort();
}

// The value of element `i`. References ask for billions, so each type has a function of its own.
using ElementValue = double (*)(const Content& content, std::uint64_t i);
ElementValue element_value_for(Type type);

// The bits of element `index` of a vector in host memory.
inline std::uint64_t bits_at(const void* vector, Type type, std::uint64_t index) {
  return with_word(type, [&](auto word) -> std::uint64_t {
    std::memcpy(&word, static_cast<const std::byte*>(vector) + index * sizeof word, sizeof word);
    return word;
  });
}

}  // namespace warpgauge::inline reference
