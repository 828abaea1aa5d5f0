// On one CPU core: a plain loop for each extra operation, and the exact sum.
#include "add/formulas.hpp"
#include "common/fixed_point.hpp"
#include "rowsum/matrix.hpp"
#include "warpgauge/cpu.hpp"

namespace warpgauge {
namespace {

struct Unplanned {
  static Plan plan(const Problem& /*problem*/) { return {}; }
};

template <typename T>
struct LoopTriad : Unplanned {
  static void enqueue(const Call& call) {
    const T* const a = call.input<T>(0);
    std::transform(a, a + call.problem.size, call.input<T>(1), call.output<T>(), PlusScaled::of<T>);
  }
};

template <typename T>
struct LoopArgmax : Unplanned {
  static void enqueue(const Call& call) {
    const T* const x = call.input<T>(0);
    *call.output<std::int64_t>() = std::max_element(x, x + call.problem.size) - x;
  }
};

template <typename T>
struct LoopRowSum : Unplanned {
  static void enqueue(const Call& call) {
    const Matrix matrix = Matrix::of(call.problem);
    const auto cells = Terms<T, 1>::of(call);
    for (std::uint64_t row = 0; row < matrix.rows; ++row) {
      Accumulator<T> sum{};
      for (std::uint64_t col = 0; col < matrix.cols; ++col) sum += cells[row * matrix.cols + col];
      call.output<Accumulator<T>>()[row] = sum;
    }
  }
};

template <typename T, int Vectors>
struct FixedPointSum : Unplanned {
  static void enqueue(const Call& call) {
    FixedPoint sum{};
    sum.add(Terms<T, Vectors>::of(call), call.problem.size);
    *call.output<Accumulator<T>>() = sum.rounded<Accumulator<T>>();
  }
};

template <typename T>
using Sum = FixedPointSum<T, 1>;
template <typename T>
using Dot = FixedPointSum<T, 2>;

Variant loop(const char* operation, const std::string& name = "naive") {
  return {.operation = operation,
          .name = name,
          .block = BlockChoice::variant,
          .deterministic = true,
          .extra = true};
}

Variant exact(const char* operation) {
  Variant variant = loop(operation, "exact");
  variant.correctly_rounded = true;
  return variant;
}

const CpuVariant<LoopTriad, float, double, Half, BFloat16> triad(loop("triad"));
const CpuVariant<LoopArgmax> argmax(loop("argmax"));
const CpuVariant<LoopRowSum> rowsum(loop("rowsum"));
const CpuVariant<Sum, float, double, Half, BFloat16> sum(exact("sum"));
const CpuVariant<Dot, float> dot(exact("dot"));

}  // namespace
}  // namespace warpgauge
