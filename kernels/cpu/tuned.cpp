// On one CPU core, in loops that the compiler turns into vector instructions: independent running
// totals let it do so without reordering any one of them.
#include <array>

#include "common/terms.hpp"
#include "cpu/family.hpp"

namespace warpgauge {
namespace {

constexpr std::uint64_t lanes = 16;
constexpr std::uint64_t longest_run = 256 * lanes;  // longer ones split, to keep the error small

template <typename T>
struct WideAdd {
  static Plan plan(const Problem& /*problem*/) { return {}; }

  static void enqueue(const Call& call) {
    const T* const a = call.input<T>(0);
    const T* const b = call.input<T>(1);
    T* const sums = call.output<T>();
    const std::uint64_t whole = call.problem.size / lanes * lanes;
    for (std::uint64_t i = 0; i < whole; i += lanes) {
      std::array<T, lanes> row{};
      for (std::uint64_t lane = 0; lane < lanes; ++lane) row[lane] = a[i + lane] + b[i + lane];
      for (std::uint64_t lane = 0; lane < lanes; ++lane) sums[i + lane] = row[lane];
    }
    add_range<T>(call, whole, call.problem.size);
  }
};

template <typename T, int Vectors>
struct WideSum {
  using Sum = Accumulator<T>;

  static Sum sum_range(const Terms<T, Vectors>& terms, std::uint64_t begin, std::uint64_t end) {
    if (end - begin > longest_run) {
      const std::uint64_t middle = begin + (end - begin) / (2 * lanes) * lanes;
      return sum_range(terms, begin, middle) + sum_range(terms, middle, end);
    }
    std::array<Sum, lanes> sums{};
    for (; begin + lanes <= end; begin += lanes) {
#pragma GCC unroll 16
      for (std::uint64_t lane = 0; lane < lanes; ++lane) sums[lane] += terms[begin + lane];
    }
    Sum rest{};
    for (; begin < end; ++begin) rest += terms[begin];
    return halve_to_one(sums.data(), lanes) + rest;
  }

  static Plan plan(const Problem& problem) {
    return {.depth = longest_run / lanes + halvings(problem.size) + 2};
  }

  static void enqueue(const Call& call) {
    *call.output<Sum>() = sum_range(Terms<T, Vectors>::of(call), 0, call.problem.size);
  }
};

const CpuFamily<WideAdd, WideSum> tuned("tuned", BlockChoice::variant);

}  // namespace
}  // namespace warpgauge
