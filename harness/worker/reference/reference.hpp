// What an operation must give, computed on the CPU in higher precision.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "protocol/references.hpp"
#include "warpgauge/kernel.hpp"
#include "worker/reference/inputs.hpp"

namespace warpgauge {

// An operation on one generated input.
struct Workload {
  const Operation* operation = nullptr;
  Type type = Type::f32;
  std::uint64_t size = 0;
  Pattern pattern = Pattern::exact;
  std::uint64_t seed = 0;
  double background = 0;  // of every input, for the constant pattern
  Places planted;
  std::array<double, max_inputs> planted_values{};  // one for each input
  bool correctly_rounded = false;                   // a sum must be the exact one, rounded once

  [[nodiscard]] std::vector<FillPattern> inputs() const;
};

// The same on every machine, however many cores it has.
Expected compute_expected(const Workload& workload);

// The same for a vector result, from what is expected of the workload with nothing planted.
Expected expected_with_planted(const Workload& workload, Expected unplanted);

// (1 + u)^roundings - 1, for the type's unit roundoff u.
double relative_bound(Type type, double roundings);

// The error of a sum, over the sum of its terms' sizes. A term has `roundings` of its own.
double sum_bound(Type type, std::uint64_t additions, int roundings);

// The error that a right single result can have, when each term goes through at most `depth`
// additions. 0 where it must be equal.
double error_bound(const Workload& workload, const Expected& expected, std::uint64_t depth);

// How one value stands against what it should be.
struct Deviation {
  std::uint64_t index = 0;
  std::uint64_t bits = 0;
  Exact got = 0;
  Exact expected = 0;
  double error = 0;
  double bound = 0;

  [[nodiscard]] bool is_wrong() const { return !(error <= bound); }  // so NaN is wrong
};

// `bound` is derived, and covers the rounding to the type. `tolerance` is an error that the value
// may have before that rounding. With neither, the value must be the correctly rounded one; an
// integer that lies at a tie may be either neighbour.
Deviation deviation_of(Type type, std::uint64_t bits, Exact expected, double bound,
                       double tolerance = 0);

// The same for a value that was itself rounded to Exact. That can leave it on the wrong side of a
// tie between two doubles, so next to a tie either one is right.
Deviation deviation_of_inexact(Type type, std::uint64_t bits, Exact expected, double bound,
                               double tolerance = 0);

// For `count` elements of a vector result, starting with element `first`: the first that is wrong,
// or else the one with the largest error.
Deviation compare_elements(const Workload& workload, std::uint64_t first, const void* elements,
                           std::uint64_t count);

// Whichever of two says more about a result: a wrong one, the earlier first, or the larger error.
Deviation worse_of(const Deviation& earlier, const Deviation& later);

}  // namespace warpgauge
