// The two 16-bit types on the CPU. Arithmetic goes through float, and rounds to nearest even.
#pragma once

#include <bit>
#include <cstdint>

namespace warpgauge {

struct Half {
  std::uint16_t bits = 0;

  Half() = default;
  Half(float value) {  // NOLINT(google-explicit-constructor): it stands in for a built-in type
    const auto wide = std::bit_cast<std::uint32_t>(value);
    const std::uint32_t size = wide & 0x7fffffffU;
    std::uint32_t narrow = 0;
    if (size >= 0x47800000U) {  // 2^16 and up
      narrow = size > 0x7f800000U ? 0x7e00U : 0x7c00U;
    } else if (size < 0x38800000U) {
      // Subnormal: beside 0.5, a float's last place is 2^-24, so the addition does the rounding.
      narrow = std::bit_cast<std::uint32_t>(std::bit_cast<float>(size) + 0.5F) - 0x3f000000U;
    } else {
      narrow = (size - 0x38000000U + 0xfffU + ((size >> 13U) & 1U)) >> 13U;
    }
    bits = static_cast<std::uint16_t>(((wide >> 16U) & 0x8000U) | narrow);
  }

  operator float() const {  // NOLINT(google-explicit-constructor)
    const std::uint32_t sign = (bits & 0x8000U) << 16U;
    const std::uint32_t size = (bits & 0x7fffU) << 13U;
    if (size >= 0x0f800000U) return std::bit_cast<float>(sign | 0x7f800000U | size);
    return std::bit_cast<float>(sign | size) * 0x1p112F;  // the difference of the two biases
  }
};

struct BFloat16 {
  std::uint16_t bits = 0;

  BFloat16() = default;
  BFloat16(float value) {  // NOLINT(google-explicit-constructor)
    const auto wide = std::bit_cast<std::uint32_t>(value);
    const bool is_nan = (wide & 0x7fffffffU) > 0x7f800000U;
    const std::uint32_t rounded = is_nan ? 0x7fc00000U : wide + 0x7fffU + ((wide >> 16U) & 1U);
    bits = static_cast<std::uint16_t>(rounded >> 16U);
  }

  operator float() const {  // NOLINT(google-explicit-constructor)
    return std::bit_cast<float>(std::uint32_t{bits} << 16U);
  }
};

}  // namespace warpgauge
