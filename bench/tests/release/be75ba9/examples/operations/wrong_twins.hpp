// A wrong twin of each example, to see what validation says. One thread does all the work, so the
// same code serves the CPU and the GPU.
#pragma once

#include <cmath>
#include <warpgauge/kernel.hpp>

namespace twins {
using warpgauge::Call;

// It adds twice to the last element.
struct Saxpy {
  explicit Saxpy(const Call& c)
      : a(static_cast<float>(c.scalar("a"))), x(c.buffer<float>("x")), y(c.buffer<float>("y")) {}
  WARPGAUGE_HOST_DEVICE void operator()(std::uint64_t size) const {
    for (std::uint64_t i = 0; i < size; ++i) y[i] += a * x[i];
    y[size - 1] += a * x[size - 1];
  }
  float a;
  const float* x;
  float* y;
};

// It loses the last element.
struct Norm {
  explicit Norm(const Call& c) : x(c.buffer<float>("x")), norm(c.buffer<float>("norm")) {}
  WARPGAUGE_HOST_DEVICE void operator()(std::uint64_t size) const {
    double squares = 0;
    for (std::uint64_t i = 0; i + 1 < size; ++i) squares += double{x[i]} * x[i];
    *norm = static_cast<float>(sqrt(squares));
  }
  const float* x;
  float* norm;
};

// It gives the last of equal elements.
struct FirstMax {
  explicit FirstMax(const Call& c)
      : x(c.buffer<float>("x")), index(c.buffer<std::uint64_t>("index")) {}
  WARPGAUGE_HOST_DEVICE void operator()(std::uint64_t size) const {
    std::uint64_t best = 0;
    for (std::uint64_t i = 1; i < size; ++i) best = x[i] >= x[best] ? i : best;
    *index = best;
  }
  const float* x;
  std::uint64_t* index;
};

// It sums columns for rows.
struct RowSums {
  explicit RowSums(const Call& c)
      : cols(c.problem.axis("cols")),
        matrix(c.buffer<float>("matrix")),
        sums(c.buffer<float>("sums")) {}
  WARPGAUGE_HOST_DEVICE void operator()(std::uint64_t size) const {
    const std::uint64_t rows = warpgauge::ceil_div(size, cols);
    for (std::uint64_t row = 0; row < rows; ++row) {
      sums[row] = 0;
      for (std::uint64_t col = 0; col < cols; ++col) sums[row] += matrix[col * rows + row];
    }
  }
  std::uint64_t cols;
  const float* matrix;
  float* sums;
};

// It reads the weights as unsigned.
struct Dot8 {
  explicit Dot8(const Call& c)
      : x(c.buffer<std::int8_t>("x")),
        w(c.buffer<std::uint8_t>("w")),
        dot(c.buffer<std::int64_t>("dot")) {}
  WARPGAUGE_HOST_DEVICE void operator()(std::uint64_t size) const {
    std::int64_t sum = 0;
    for (std::uint64_t i = 0; i < size; ++i) sum += std::int64_t{x[i]} * w[i];
    *dot = sum;
  }
  const std::int8_t* x;
  const std::uint8_t* w;
  std::int64_t* dot;
};

// `Runner<Twin>` has the contract's `plan` and `enqueue`.
template <template <typename> typename Runner>
static bool register_all(warpgauge::Backend backend) {
  using warpgauge::register_kernel;
  using warpgauge::Type;
  constexpr auto block = warpgauge::BlockChoice::variant;
  register_kernel<Runner<Saxpy>>({"saxpy", "wrong", block}, backend, Type::f32);
  register_kernel<Runner<Norm>>({"norm", "wrong", block}, backend, Type::f32);
  register_kernel<Runner<FirstMax>>({"first_max", "wrong", block}, backend, Type::f32);
  register_kernel<Runner<RowSums>>({"row_sums", "wrong", block}, backend, Type::f32);
  register_kernel<Runner<Dot8>>({"dot8", "wrong", block}, backend, Type::i8);
  return true;
}

}  // namespace twins
