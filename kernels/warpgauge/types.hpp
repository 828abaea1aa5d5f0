// The vocabulary that kernels and the harness share.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#ifdef __CUDACC__
#define WARPGAUGE_HOST_DEVICE __host__ __device__
#else
#define WARPGAUGE_HOST_DEVICE
#endif

namespace warpgauge {

// `i64` is only ever a result: the type in which i32 is reduced.
enum class Type : std::uint8_t { i32, f32, f64, f16, bf16, i64 };

inline constexpr std::array<Type, 5> element_types{Type::i32, Type::f32, Type::f64, Type::f16,
                                                   Type::bf16};

WARPGAUGE_HOST_DEVICE constexpr std::size_t size_bytes(Type type) {
  if (type == Type::f64 || type == Type::i64) return 8;
  return type == Type::f16 || type == Type::bf16 ? 2 : 4;
}

WARPGAUGE_HOST_DEVICE constexpr bool is_integer(Type type) {
  return type == Type::i32 || type == Type::i64;
}

// The type in which elements are reduced, and in which a reduction's result is stored.
constexpr Type accumulator_type(Type type) {
  if (is_integer(type)) return Type::i64;
  return type == Type::f64 ? Type::f64 : Type::f32;
}

enum class Backend : std::uint8_t { cuda, cpu };

// Wider than CUDA's dim3, so that a shape that is too large is refused and never wraps around.
struct Dim3 {
  std::uint64_t x = 1;
  std::uint64_t y = 1;
  std::uint64_t z = 1;

  bool operator==(const Dim3&) const = default;
};

WARPGAUGE_HOST_DEVICE constexpr std::uint64_t ceil_div(std::uint64_t count, std::uint64_t step) {
  return count / step + (count % step != 0 ? 1 : 0);
}

}  // namespace warpgauge
