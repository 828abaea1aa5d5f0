// A number with the range in which a right kernel's own value of it lies: running error analysis
// (Higham, Accuracy and Stability of Numerical Algorithms, 3.3), on intervals.
#pragma once

#include <cmath>
#include <cstdint>
#include <functional>

#include "warpgauge/types.hpp"

namespace warpgauge {

struct Bounded {
  double value = 0;
  double low = 0;
  double high = 0;
  // The most that it moves, over the unit roundoff, if one value on the way to it is rounded to the
  // storage type. Inputs are stored already, and a row's statistics are kept in the compute type.
  double stored = 0;

  static Bounded exactly(double number) { return {number, number, number}; }
  // Right kernels differ without limit, as after an overflow or for 0 / 0.
  static Bounded unknown() { return {0, -HUGE_VAL, HUGE_VAL}; }

  [[nodiscard]] bool is_unknown() const { return low == -HUGE_VAL && high == HUGE_VAL; }
  [[nodiscard]] double most() const { return std::max(-low, high); }  // of its size
  [[nodiscard]] double least() const { return std::max(0.0, std::max(low, -high)); }
};

// A row's values, by column.
using BoundedRow = std::function<Bounded(std::uint64_t col)>;

// The operations of a kernel on one row. NaN in gives NaN out, except for the maxima.
class Arithmetic {
 public:
  // `depth` is the kernel's own, or 0. With `is_ordinary`, no sum may be off by over one part
  // in 64.
  Arithmetic(Type element, std::uint64_t cols, std::uint64_t depth, bool is_ordinary);

  [[nodiscard]] Type element() const { return element_; }

  [[nodiscard]] Bounded constant(double number) const;
  [[nodiscard]] Bounded add(const Bounded& left, const Bounded& right) const;
  [[nodiscard]] Bounded multiply(const Bounded& left, const Bounded& right) const;
  [[nodiscard]] Bounded divide(const Bounded& left, const Bounded& right) const;
  [[nodiscard]] Bounded sqrt(const Bounded& number) const;
  [[nodiscard]] Bounded exp(const Bounded& number) const;
  [[nodiscard]] Bounded log(const Bounded& number) const;

  [[nodiscard]] Bounded sum(const BoundedRow& terms) const;
  [[nodiscard]] Bounded mean(const BoundedRow& terms) const;
  [[nodiscard]] Bounded largest(const BoundedRow& terms) const;

 private:
  struct Total;

  [[nodiscard]] Total total_of(const BoundedRow& terms) const;
  [[nodiscard]] double roundings(double count) const;
  [[nodiscard]] bool is_whole(const Bounded& number) const;
  [[nodiscard]] Bounded widened(Bounded number, double relative, double absolute = 0) const;

  Type element_;
  std::uint64_t cols_;
  double additions_;   // that one term can go through
  double most_error_;  // of a sum, over the sum of its terms' sizes
  double roundoff_;
  double least_normal_;
  double most_finite_;
  double whole_limit_;  // whole numbers up to this add and multiply without rounding
};

Bounded negated(const Bounded& number);
Bounded magnitude(const Bounded& number);
Bounded larger(const Bounded& left, const Bounded& right);

// Of a floating-point type.
double least_normal(Type type);
double most_finite(Type type);

}  // namespace warpgauge
