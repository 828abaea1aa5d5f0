// The two operations on the CPU.
#include <algorithm>
#include <warpgauge/cpu.hpp>

namespace {
using namespace warpgauge;

template <typename T>
struct AddRmsNorm {
  static Plan plan(const Problem& /*problem*/) { return {}; }
  static void enqueue(const Call& c) {
    const std::uint64_t cols = c.problem.cols();
    const T *x = c.buffer<T>("x"), *residual = c.buffer<T>("residual"),
            *weight = c.buffer<T>("weight");
    T *y = c.buffer<T>("y"), *sum = c.buffer<T>("sum");
    for (std::uint64_t first = 0; first < c.problem.rows() * cols; first += cols) {
      float squares = 0;
      for (std::uint64_t i = first; i < first + cols; ++i) {
        sum[i] = x[i] + residual[i];
        squares += sum[i] * sum[i];
      }
      const float scale =
          1 / std::sqrt(squares / static_cast<float>(cols) + static_cast<float>(c.scalar("eps")));
      for (std::uint64_t i = 0; i < cols; ++i) y[first + i] = sum[first + i] * scale * weight[i];
    }
  }
};
const CpuVariant<AddRmsNorm, float, Half, BFloat16> add_rmsnorm({"add_rmsnorm", "loop",
                                                                 BlockChoice::variant});

template <typename T>
struct Quantise {
  static Plan plan(const Problem& /*problem*/) { return {}; }
  static void enqueue(const Call& c) {
    const std::uint64_t cols = c.problem.cols();
    for (std::uint64_t row = 0; row < c.problem.rows(); ++row) {
      const T* x = c.buffer<T>("x") + row * cols;
      std::int8_t* q = c.buffer<std::int8_t>("q") + row * cols;
      float most = 0;
      for (std::uint64_t i = 0; i < cols; ++i) most = std::max(most, std::fabs(float{x[i]}));
      const float scale = c.buffer<float>("scale")[row] = most / 127;
      for (std::uint64_t i = 0; i < cols; ++i)
        q[i] = static_cast<std::int8_t>(std::lrint(x[i] / scale));
    }
  }
};
const CpuVariant<Quantise, float, Half, BFloat16> quantise({"quantise", "loop",
                                                            BlockChoice::variant});

}  // namespace
