#include "worker/reference/reference.hpp"

#include <algorithm>
#include <array>
#include <cfenv>
#include <cmath>
#include <limits>
#include <optional>
#include <span>

#include "base/parallel.hpp"
#include "warpgauge/kernel.hpp"
#include "worker/reference/expansion.hpp"
#include "worker/reference/values.hpp"

namespace warpgauge {
namespace {

constexpr std::uint64_t run_length = 256;     // terms that are made at once
constexpr std::uint64_t part_length = 65536;  // the least that a thread takes

// The elements of every input, for up to `run_length` positions.
class Run {
 public:
  explicit Run(const Workload& workload) : inputs_(workload.inputs()) {}

  void load(std::uint64_t first, std::uint64_t count) {
    for (std::size_t input = 0; input < inputs_.size(); ++input) {
      const FillPattern& content = inputs_[input];
      const ElementValue value = element_value_for(content.type);
      for (std::uint64_t i = 0; i < count; ++i) elements_[i][input] = value(content, first + i);
    }
  }

  [[nodiscard]] const double* at(std::uint64_t i) const { return elements_[i].data(); }

 private:
  std::vector<FillPattern> inputs_;
  std::array<std::array<double, max_inputs>, run_length> elements_{};
};

struct Partial {
  Exact value = 0;
  Exact magnitude = 0;
  std::uint64_t hash = 0;
};

Exact magnitude_of(const Operation& operation, const double* elements, Exact term) {
  return operation.magnitude != nullptr ? operation.magnitude(elements) : std::fabs(term);
}

Partial joined(const Operation& operation, const Partial& left, const Partial& right) {
  if (operation.form == Form::fold) {
    return {operation.combine(left.value, right.value), std::max(left.magnitude, right.magnitude)};
  }
  return {left.value + right.value, left.magnitude + right.magnitude, left.hash + right.hash};
}

Partial evaluate_run(const Workload& workload, Run& run, std::uint64_t first, std::uint64_t count) {
  const Operation& operation = *workload.operation;
  run.load(first, count);
  if (operation.form == Form::elementwise) {
    std::uint64_t hash = 0;
    for (std::uint64_t i = 0; i < count; ++i) {
      hash += element_hash(nearest_bits(workload.type, operation.term(run.at(i))), first + i);
    }
    return {.hash = hash};
  }
  // The terms are made before they are added, so the totals can stay in registers.
  std::array<Exact, run_length> terms;  // NOLINT(cppcoreguidelines-pro-type-member-init)
  for (std::uint64_t i = 0; i < count; ++i) terms[i] = operation.term(run.at(i));
  Partial total{terms[0], magnitude_of(operation, run.at(0), terms[0])};
  if (operation.form == Form::sum && operation.magnitude == nullptr) {
    for (std::uint64_t i = 1; i < count; ++i) {
      total.value += terms[i];
      total.magnitude += std::fabs(terms[i]);
    }
    return total;
  }
  for (std::uint64_t i = 1; i < count; ++i) {
    total = joined(operation, total, {terms[i], magnitude_of(operation, run.at(i), terms[i])});
  }
  return total;
}

// Pairwise, so that the reference's own error stays far below one rounding of an f64 sum.
template <typename Leaf>
Partial join_pairwise(const Operation& operation, std::uint64_t first, std::uint64_t count,
                      const Leaf& leaf) {
  if (count == 1) return leaf(first);
  const Partial left = join_pairwise(operation, first, count / 2, leaf);
  return joined(operation, left,
                join_pairwise(operation, first + count / 2, count - count / 2, leaf));
}

Partial repeated(const Operation& operation, const Partial& one, std::uint64_t count) {
  if (count == 1) return one;
  const Partial half = repeated(operation, one, count / 2);
  const Partial even = joined(operation, half, half);
  return count % 2 == 0 ? even : joined(operation, even, one);
}

// A reduction of runs of equal terms, in logarithmic time.
Partial evaluate_constant(const Workload& workload) {
  const Operation& operation = *workload.operation;
  Run run(workload);
  std::optional<Partial> total;
  std::uint64_t next = 0;
  const auto take_up_to = [&](std::uint64_t end) {
    if (end == next) return;
    const Partial part = repeated(operation, evaluate_run(workload, run, next, 1), end - next);
    total = total ? joined(operation, *total, part) : part;
    next = end;
  };
  for (const std::uint64_t place : std::span(workload.planted.at, workload.planted.count)) {
    take_up_to(place);
    take_up_to(place + 1);
  }
  take_up_to(workload.size);
  return *total;
}

// Cuts the input into the same parts on every machine, and evaluates each on one thread.
template <typename Part, typename Evaluate>
std::vector<Part> evaluate_parts(const Workload& workload, const Evaluate& evaluate) {
  const std::uint64_t length = std::max(part_length, ceil_div(workload.size, 4096));
  std::vector<Part> parts(ceil_div(workload.size, length));
  const Run blank(workload);
  for_each_index(parts.size(), [&](std::size_t part) {
    Run run = blank;
    parts[part] = evaluate(run, part * length, std::min((part + 1) * length, workload.size));
  });
  return parts;
}

Exact correctly_rounded_sum(const Workload& workload) {
  const auto add_up = [&](Run& run, std::uint64_t begin, std::uint64_t end) {
    Expansion sum;
    for (std::uint64_t first = begin; first < end; first += run_length) {
      const std::uint64_t count = std::min(run_length, end - first);
      run.load(first, count);
      for (std::uint64_t i = 0; i < count; ++i) sum += workload.operation->term(run.at(i));
    }
    return sum;
  };
  Expansion total;
  for (const Expansion& part : evaluate_parts<Expansion>(workload, add_up)) total += part;
  return total.rounded_to(accumulator_type(workload.type));
}

Partial evaluate(const Workload& workload) {
  const Operation& operation = *workload.operation;
  if (workload.pattern == Pattern::constant && operation.form != Form::elementwise) {
    return evaluate_constant(workload);
  }
  const auto parts = evaluate_parts<Partial>(workload, [&](Run& run, std::uint64_t begin,
                                                           std::uint64_t end) {
    return join_pairwise(operation, 0, ceil_div(end - begin, run_length), [&](std::uint64_t index) {
      const std::uint64_t first = begin + index * run_length;
      return evaluate_run(workload, run, first, std::min(run_length, end - first));
    });
  });
  return join_pairwise(operation, 0, parts.size(), [&](std::uint64_t part) { return parts[part]; });
}

// The distance between neighbouring values of the type, at this size.
double step_at(Type type, Exact size) {
  if (is_integer(type)) return 1;
  const int exponent = size > 0 ? std::ilogb(size) + 1 - traits_of(type).precision_bits : -2000;
  return std::max(std::ldexp(1.0, exponent), value_of<double>(type, 1));
}

bool term_rounds(const Operation& operation, const double* elements) {
  std::feclearexcept(FE_INEXACT);
  [[maybe_unused]] const volatile Exact term = operation.term(elements);
  return std::fetestexcept(FE_INEXACT) != 0;
}

// A total of zero would pass a kernel that stores zero, and a small i32 total one that adds in 32
// bits. Beyond a few dozen terms the i32 total is as large as the operation can make it.
bool is_weak(const Workload& workload, Exact total) {
  if (workload.operation->form != Form::sum || workload.pattern == Pattern::constant) return false;
  const bool may_be_small = is_integer(workload.type) && workload.pattern == Pattern::random &&
                            workload.size >= 3 && workload.size <= 64;
  return total == 0 || (may_be_small && std::fabs(total) <= 0x1p32L);
}

}  // namespace

std::vector<FillPattern> Workload::inputs() const {
  std::vector<FillPattern> contents;
  contents.reserve(static_cast<std::size_t>(operation->inputs));
  for (int index = 0; index < operation->inputs; ++index) {
    FillPattern& content =
        contents.emplace_back(input_pattern(*operation, type, size, pattern, seed, index));
    if (pattern == Pattern::constant) content.key = bits_of(type, background);
    content.planted = planted;
    content.planted_bits = bits_of(type, planted_values.at(index));
  }
  return contents;
}

Expected compute_expected(const Workload& workload) {
  Workload attempt = workload;
  Partial total = evaluate(attempt);
  // An operation whose total is always weak keeps the last attempt.
  const int attempts = workload.size <= part_length ? 64 : 3;
  for (int made = 1; made < attempts && is_weak(attempt, total.value); ++made) {
    attempt.seed = scramble(attempt.seed + golden_step);
    total = evaluate(attempt);
  }
  // The other inputs have so few bits that their total above is exact.
  if (workload.correctly_rounded && workload.operation->form == Form::sum &&
      workload.pattern == Pattern::random)
    total.value = correctly_rounded_sum(attempt);
  const auto high = static_cast<double>(total.value);
  // A fold such as a norm rounds values that are larger than any of its terms.
  if (workload.operation->form == Form::fold)
    total.magnitude = std::max(total.magnitude, std::fabs(total.value));
  return {attempt.seed, high, std::isfinite(high) ? static_cast<double>(total.value - high) : 0,
          static_cast<double>(total.magnitude), total.hash};
}

Expected expected_with_planted(const Workload& workload, Expected unplanted) {
  Workload plain = workload;
  plain.planted = {};
  Run before(plain);
  Run after(workload);
  for (const std::uint64_t place : std::span(workload.planted.at, workload.planted.count)) {
    unplanted.hash +=
        evaluate_run(workload, after, place, 1).hash - evaluate_run(plain, before, place, 1).hash;
  }
  return unplanted;
}

double relative_bound(Type type, double roundings) {
  if (is_integer(type)) return 0;
  return std::expm1(roundings / std::exp2(traits_of(type).precision_bits));
}

double sum_bound(Type type, std::uint64_t additions, int roundings) {
  // One more rounding covers the reference's. However deep a kernel says that it is, an answer
  // that is off by one part in 64 is of no use.
  return std::min(relative_bound(type, static_cast<double>(additions) + roundings + 1), 1.0 / 64);
}

double error_bound(const Workload& workload, const Expected& expected, std::uint64_t depth) {
  const Operation& operation = *workload.operation;
  const Type type = accumulator_type(workload.type);
  if (workload.correctly_rounded) return 0;
  if (operation.form == Form::fold) {
    if (operation.roundings == 0) return 0;
    return relative_bound(type, static_cast<double>(depth + operation.roundings + 1)) *
           expected.magnitude;
  }
  if (workload.pattern == Pattern::exact && operation.sums_integers_exactly) return 0;

  const std::uint64_t additions = std::min(depth == 0 ? workload.size : depth, workload.size - 1);
  return sum_bound(type, additions, operation.roundings) * expected.magnitude;
}

Deviation deviation_of(Type type, std::uint64_t bits, Exact expected, double bound,
                       double tolerance) {
  const Exact rounded = value_of(type, nearest_bits(type, expected));
  const Exact got = value_of(type, bits);
  if (!(tolerance > 0)) tolerance = 0;
  // A fraction can only have come from floating-point arithmetic, which may cross a tie.
  if (is_integer(type) && expected != std::rint(expected))
    tolerance += relative_bound(Type::f32, 4) * static_cast<double>(std::fabs(expected));
  bound = (std::isfinite(bound) ? bound : 0) + tolerance;
  if (tolerance > 0) {
    // A large tolerance is meant to cover the rounding too, as 0.5 does for an integer.
    const double step = step_at(type, std::fmin(std::fabs(got), std::fabs(expected)));
    bound = std::max(bound, step / 2 + std::min(tolerance, step / 4));
  }
  if (!std::isfinite(rounded)) bound = 0;
  if (bound == 0) expected = rounded;
  // Among subnormals a rounding is a whole step, however small the value.
  if (bound > 0 && !is_integer(type)) bound = std::max(bound, 2 * value_of<double>(type, 1));
  const bool equal = got == expected || (std::isnan(got) && std::isnan(expected));
  const double error = equal ? 0 : static_cast<double>(std::fabs(got - expected));
  return {.bits = bits, .got = got, .expected = expected, .error = error, .bound = bound};
}

Deviation deviation_of_inexact(Type type, std::uint64_t bits, Exact expected, double bound,
                               double tolerance) {
  const Deviation strict = deviation_of(type, bits, expected, bound, tolerance);
  if (!strict.is_wrong() || type != Type::f64 || strict.bound > 0) return strict;
  const auto own_error =
      static_cast<double>(2 * std::numeric_limits<Exact>::epsilon() * std::fabs(expected));
  const Deviation lenient = deviation_of(type, bits, expected, 0, own_error);
  return lenient.is_wrong() ? strict : lenient;
}

Deviation worse_of(const Deviation& earlier, const Deviation& later) {
  if (earlier.is_wrong()) return earlier;
  return later.is_wrong() || later.error > earlier.error ? later : earlier;
}

Deviation compare_elements(const Workload& workload, std::uint64_t first, const void* elements,
                           std::uint64_t count) {
  const Operation& operation = *workload.operation;
  const double relative = operation.roundings == 0 || workload.correctly_rounded
                              ? 0
                              : relative_bound(workload.type, operation.roundings + 1);
  std::vector<Deviation> parts(ceil_div(count, part_length));
  const Run blank(workload);
  for_each_index(parts.size(), [&](std::size_t part) {
    Run run = blank;
    Deviation worst;
    const std::uint64_t end = std::min((part + 1) * part_length, count);
    for (std::uint64_t i = part * part_length; i < end && !worst.is_wrong(); ++i) {
      if (i % run_length == 0) run.load(first + i, std::min(run_length, end - i));
      const double* const inputs = run.at(i % run_length);
      const Exact term = operation.term(inputs);
      const auto bound = static_cast<double>(relative * magnitude_of(operation, inputs, term));
      const std::uint64_t bits = bits_at(elements, workload.type, i);
      const auto error = static_cast<double>(std::fabs(value_of(workload.type, bits) - term));
      if (error <= std::min(bound, worst.error)) continue;
      Deviation here = deviation_of(workload.type, bits, term, bound);
      if (here.is_wrong() && term_rounds(operation, inputs))
        here = deviation_of_inexact(workload.type, bits, term, bound);
      here.index = first + i;
      worst = worse_of(worst, here);
    }
    parts[part] = worst;
  });
  Deviation worst;
  for (const Deviation& part : parts) worst = worse_of(worst, part);
  return worst;
}

}  // namespace warpgauge
