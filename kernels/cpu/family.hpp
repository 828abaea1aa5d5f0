// Registers one CPU variant of all four operations.
#pragma once

#include "warpgauge/cpu.hpp"

namespace warpgauge {

template <template <typename> typename Add, template <typename, int> typename Reduce>
class CpuFamily {
 public:
  CpuFamily(const char* name, BlockChoice block) {
    const auto of = [&](const char* operation) {
      return Variant{.operation = operation, .name = name, .block = block, .deterministic = true};
    };
    const CpuVariant<Add> add(of("add"));
    const CpuVariant<Sum> sum(of("sum"));
    const CpuVariant<Dot> dot(of("dot"));
    const CpuVariant<Dot3> dot3(of("dot3"));
  }

 private:
  template <typename T>
  using Sum = Reduce<T, 1>;
  template <typename T>
  using Dot = Reduce<T, 2>;
  template <typename T>
  using Dot3 = Reduce<T, 3>;
};

// Adds the upper half of `count` values onto the lower half until one is left.
template <typename Value>
Value halve_to_one(Value* values, std::uint64_t count) {
  while (count > 1) {
    const std::uint64_t half = ceil_div(count, 2);
    for (std::uint64_t i = 0; i + half < count; ++i) values[i] += values[i + half];
    count = half;
  }
  return values[0];
}

template <typename T>
void add_range(const Call& call, std::uint64_t begin, std::uint64_t end) {
  const T* const a = call.input<T>(0);
  const T* const b = call.input<T>(1);
  T* const sums = call.output<T>();
  for (std::uint64_t i = begin; i < end; ++i) sums[i] = a[i] + b[i];
}

template <typename T>
struct LoopAdd {
  static Plan plan(const Problem& /*problem*/) { return {}; }
  static void enqueue(const Call& call) { add_range<T>(call, 0, call.problem.size); }
};

}  // namespace warpgauge
