#include "worker/reference/bounded.hpp"

#include <algorithm>
#include <limits>

#include "warpgauge/general.hpp"

namespace warpgauge {
namespace {

// Errors, in units of the roundoff, which is half a unit in the last place. CUDA documents 2 ulps
// for __fdividef and rsqrtf, and 3 for __logf. Each gets one more, as for x * (1 / y).
constexpr double division_error = 6;
constexpr double root_error = 6;
constexpr double log_error = 8;
// __expf(x) is off by up to 2 + 1.173 |x| ulps.
constexpr double exp_error = 4;
constexpr double exp_error_slope = 2.35;
// A kernel may scale both terms before it adds them, as in exp2(x * k - max * k).
constexpr double addition_error = 2;
// An online softmax multiplies its sum by an exponential at any step.
constexpr double rescaled_step_error = 2 + exp_error;
// Welford's mean rounds at every step, and a merge of two means several times.
constexpr double running_mean_step_error = 2;
constexpr double running_mean_merge_error = 32;

const Bounded not_a_number = Bounded::exactly(NAN);

// What a result is whatever the operation, if an operand is NaN or unknown.
const Bounded* inherited(const Bounded& left, const Bounded& right) {
  if (std::isnan(left.value) || std::isnan(right.value)) return &not_a_number;
  if (left.is_unknown()) return &left;
  return right.is_unknown() ? &right : nullptr;
}

Bounded from_infinity(double result) {
  return std::isnan(result) ? Bounded::unknown() : Bounded::exactly(result);
}

Type compute_type(Type element) { return element == Type::f64 ? Type::f64 : Type::f32; }

}  // namespace

double least_normal(Type type) { return std::exp2(2 - (1 << (traits_of(type).exponent_bits - 1))); }

double most_finite(Type type) {
  const double precision = traits_of(type).precision_bits;
  return (2 - std::exp2(1 - precision)) * std::exp2((1 << (traits_of(type).exponent_bits - 1)) - 1);
}

Bounded negated(const Bounded& number) {
  return {-number.value, -number.high, -number.low, number.stored};
}

Bounded magnitude(const Bounded& number) {
  if (const Bounded* known = inherited(number, number)) return *known;
  return {std::fabs(number.value), number.least(), number.most(), number.stored};
}

// fmaxf passes over NaN, and PyTorch's maximum keeps it.
Bounded larger(const Bounded& left, const Bounded& right) {
  if (inherited(left, right) != nullptr) return Bounded::unknown();
  return {std::max(left.value, right.value), std::max(left.low, right.low),
          std::max(left.high, right.high), std::max(left.stored, right.stored)};
}

Arithmetic::Arithmetic(Type element, std::uint64_t cols, std::uint64_t depth, bool is_ordinary)
    : element_(element),
      cols_(cols),
      additions_(static_cast<double>(depth == 0 ? cols : std::min(depth, cols))),
      most_error_(is_ordinary ? 1.0 / 64 : HUGE_VAL),
      // These bounds are themselves worked out in doubles.
      roundoff_(std::exp2(-1.0 * traits_of(compute_type(element)).precision_bits) +
                std::numeric_limits<double>::epsilon() / 2),
      least_normal_(least_normal(compute_type(element))),
      most_finite_(most_finite(compute_type(element))),
      whole_limit_(std::exp2(
          traits_of(is_integer(element) ? Type::f64 : compute_type(element)).precision_bits)) {}

double Arithmetic::roundings(double count) const {
  return std::min(std::expm1(count * roundoff_), most_error_);
}

bool Arithmetic::is_whole(const Bounded& number) const {
  return number.low == number.high && number.most() <= whole_limit_ &&
         number.low == static_cast<double>(static_cast<std::int64_t>(number.low));
}

[[gnu::always_inline]] inline Bounded Arithmetic::widened(Bounded number, double relative,
                                                          double absolute) const {
  number.low -= relative * std::fabs(number.low) + absolute;
  number.high += relative * std::fabs(number.high) + absolute;
  if (!(number.high <= most_finite_ && number.low >= -most_finite_)) return Bounded::unknown();
  // Below the normal range a result may be flushed to zero, or rounded coarsely.
  if (std::fabs(number.low) < least_normal_) number.low = number.low < 0 ? -least_normal_ : 0;
  if (std::fabs(number.high) < least_normal_) number.high = number.high > 0 ? least_normal_ : 0;
  return number;
}

Bounded Arithmetic::constant(double number) const {
  const Bounded exact = Bounded::exactly(number);
  return is_whole(exact) || !std::isfinite(number) ? exact : widened(exact, roundoff_);
}

Bounded Arithmetic::add(const Bounded& left, const Bounded& right) const {
  if (const Bounded* known = inherited(left, right)) return *known;
  const Bounded result{left.value + right.value, left.low + right.low, left.high + right.high,
                       std::max(left.stored, right.stored)};
  if (std::isinf(left.value) || std::isinf(right.value)) return from_infinity(result.value);
  return widened(result, 0, addition_error * roundoff_ * (left.most() + right.most()));
}

Bounded Arithmetic::multiply(const Bounded& left, const Bounded& right) const {
  if (const Bounded* known = inherited(left, right)) return *known;
  const double product = left.value * right.value;
  if (std::isinf(left.value) || std::isinf(right.value))
    return std::min(left.least(), right.least()) == 0 ? Bounded::unknown() : from_infinity(product);
  const auto [low, high] = std::minmax(
      {left.low * right.low, left.low * right.high, left.high * right.low, left.high * right.high});
  const Bounded result{product, low, high,
                       std::max(left.stored * right.most(), right.stored * left.most())};
  return is_whole(left) && is_whole(right) && is_whole(result) ? result
                                                               : widened(result, roundoff_);
}

Bounded Arithmetic::divide(const Bounded& left, const Bounded& right) const {
  if (const Bounded* known = inherited(left, right)) return *known;
  if (right.least() == 0 || std::isinf(right.value)) return Bounded::unknown();
  const Bounded inverse{1 / right.value, 1 / right.high, 1 / right.low,
                        right.stored / right.least() / right.least()};
  return multiply(left, widened(inverse, (division_error - 1) * roundoff_));
}

Bounded Arithmetic::sqrt(const Bounded& number) const {
  if (const Bounded* known = inherited(number, number)) return *known;
  if (number.value == HUGE_VAL) return number;
  const double root = std::sqrt(number.value);
  return widened({root, std::sqrt(number.low), std::sqrt(number.high),
                  root > 0 ? number.stored / 2 / root : 0},
                 root_error * roundoff_);
}

Bounded Arithmetic::exp(const Bounded& number) const {
  if (const Bounded* known = inherited(number, number)) return *known;
  if (std::isinf(number.value)) return Bounded::exactly(std::exp(number.value));
  const double error = roundoff_ * (exp_error + exp_error_slope * number.most());
  const double high = std::exp(number.high + error);
  return widened({std::exp(number.value), std::exp(number.low - error), high, number.stored * high},
                 0);
}

Bounded Arithmetic::log(const Bounded& number) const {
  if (const Bounded* known = inherited(number, number)) return *known;
  return widened({std::log(number.value), std::log(number.low), std::log(number.high),
                  number.stored / number.low},
                 log_error * roundoff_, log_error * roundoff_);
}

// The terms' sum, as if no addition rounded.
struct Arithmetic::Total {
  Bounded sum;
  double magnitude = 0;
  double decisive = 0;   // how many terms could each cost an addition's whole error
  bool is_exact = true;  // every term is
  bool is_whole = true;
  bool is_never_negative = true;
};

Arithmetic::Total Arithmetic::total_of(const BoundedRow& terms) const {
  Total total;
  general::Sum values;
  double below = 0;
  double above = 0;
  bool is_unknown = false;
  for (std::uint64_t col = 0; col < cols_; ++col) {
    const Bounded term = terms(col);
    is_unknown |= term.is_unknown();
    if (term.is_unknown() || term.most() == 0) continue;
    values += term.value;
    below += term.value - term.low;
    above += term.high - term.value;
    total.sum.stored += term.stored;
    total.magnitude += term.most();
    // An addition loses no more than its smaller operand. The total so far is no more than the
    // last, so this counts too many.
    total.decisive +=
        std::min(1.0, term.most() / total.magnitude / (rescaled_step_error * roundoff_));
    total.is_exact &= term.low == term.high;
    total.is_whole &= is_whole(term);
    total.is_never_negative &= term.low >= 0;
  }
  const auto value = static_cast<double>(values.unrounded());
  total.sum = {value, value - below, value + above, total.sum.stored};
  if (!std::isfinite(values.magnitude()))
    total.sum = std::isnan(values.magnitude()) ? not_a_number : from_infinity(value);
  if (!std::isnan(total.sum.value) &&
      (is_unknown || (std::isfinite(values.magnitude()) && total.magnitude > most_finite_)))
    total.sum = Bounded::unknown();
  return total;
}

Bounded Arithmetic::sum(const BoundedRow& terms) const {
  const Total total = total_of(terms);
  if (!std::isfinite(total.sum.low) || (total.is_whole && total.magnitude <= whole_limit_) ||
      (total.is_exact && total.decisive <= 1))
    return total.sum;
  const double error = total.is_exact
                           ? roundings(std::min(additions_, rescaled_step_error * total.decisive))
                           : roundings(rescaled_step_error * std::min(additions_, total.decisive));
  return widened(total.sum, 0, error * total.magnitude);
}

Bounded Arithmetic::mean(const BoundedRow& terms) const {
  const Total total = total_of(terms);
  if (!std::isfinite(total.sum.low)) return total.sum;
  const auto count = static_cast<double>(cols_);
  const auto [value, low, high, stored] = total.sum;
  const double error = roundings(running_mean_step_error * additions_ + running_mean_merge_error);
  Bounded result = widened({value / count, low / count, high / count, stored / count}, 0,
                           error * total.magnitude / count);
  // Terms that cannot be negative, as squares, have no negative mean.
  if (total.is_never_negative && !result.is_unknown())
    result.low = widened(Bounded::exactly(std::max(0.0, low / count * (1 - error))), 0).low;
  return result;
}

Bounded Arithmetic::largest(const BoundedRow& terms) const {
  Bounded most = Bounded::exactly(-HUGE_VAL);
  for (std::uint64_t col = 0; col < cols_; ++col) most = larger(most, terms(col));
  return most;
}

}  // namespace warpgauge
