// What the kernels of softmax and the norms have in common.
#pragma once

#include "warpgauge/kernel.hpp"

namespace warpgauge {

// The arguments of one launch. Those that the operation lacks are null.
template <typename T>
struct RowCall {
  const T* x;
  const T* weight;
  const T* bias;
  T* y;
  std::uint64_t rows;
  std::uint64_t cols;
  float eps;

  static RowCall of(const Call& call) {
    return {call.input<T>(0),
            call.input<T>(1),
            call.input<T>(2),
            call.output<T>(),
            call.problem.rows(),
            call.problem.cols(),
            call.scalars.empty() ? 0 : static_cast<float>(call.scalar("eps"))};
  }

  // The same, with `x` and `y` at the start of one row.
  [[nodiscard]] WARPGAUGE_HOST_DEVICE RowCall row(std::uint64_t index) const {
    return {x + index * cols, weight, bias, y + index * cols, 1, cols, eps};
  }

  [[nodiscard]] WARPGAUGE_HOST_DEVICE float operator[](std::uint64_t col) const {
    return read(x + col);
  }
  [[nodiscard]] WARPGAUGE_HOST_DEVICE float weight_at(std::uint64_t col) const {
    return read(weight + col);
  }
  [[nodiscard]] WARPGAUGE_HOST_DEVICE float bias_at(std::uint64_t col) const {
    return read(bias + col);
  }

  // All arithmetic is in f32. A read-only load may start before an earlier store has ended.
  static WARPGAUGE_HOST_DEVICE float read(const T* element) {
#ifdef __CUDA_ARCH__
    return static_cast<float>(__ldg(element));
#else
    return *element;
#endif
  }
};

// A launch shape that does not follow the number of rows keeps one order of additions.
inline Variant row_variant(const char* operation, const char* name, BlockChoice block) {
  return {.operation = operation,
          .name = name,
          .block = block,
          .deterministic = true,
          .extra = true,
          .baseline = name == std::string_view("cub"),
          .batch_invariant = true};
}

}  // namespace warpgauge
