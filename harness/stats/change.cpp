#include "stats/change.hpp"

#include <algorithm>
#include <boost/math/distributions/students_t.hpp>
#include <boost/math/tools/minima.hpp>
#include <map>

#include "base/mapped.hpp"

namespace warpgauge {
namespace {

// Real noise has longer tails than Student's t, so a shift must clear this much of the threshold.
constexpr double share_to_clear = 0.3;

// Sides this far apart, with five observations each, need no test.
constexpr double plain_ratio = 1.5;

// A whole step of a timer is this many times the standard deviation that its rounding adds.
constexpr double errors_in_a_step = 2.5;

// A difference of logarithms, and the noise in it.
struct Estimate {
  double shift = 0;
  double error = 0;  // as the observations show it
  double degrees_of_freedom = INFINITY;
  double known_error = 0;

  [[nodiscard]] double margin(double rate) const {
    return std::hypot(critical_value(rate, degrees_of_freedom) * error,
                      critical_value(rate) * known_error);
  }
  [[nodiscard]] double least(double rate) const { return shift - margin(rate); }
};

// Student's two-sample test, on the new side's logarithms less the baseline's level.
Estimate t_test(const Baseline& base, const std::vector<double>& shifts) {
  const auto count = static_cast<double>(shifts.size());
  const double degrees = base.noise.degrees_of_freedom + count - 1;
  const double squares =
      base.noise.variance * base.noise.degrees_of_freedom + variance(shifts) * (count - 1);
  const double weight = base.weight + (base.run_weight > 0 ? base.run_weight : 1 / count);
  if (degrees < 1)
    return {mean(shifts), 0, INFINITY, std::hypot(base.hidden_error, single_process_allowance)};
  return {mean(shifts), std::sqrt(weight * squares / degrees), degrees, base.hidden_error};
}

// A very slow observation would pass for noise, so the slowest are also tried at lower values.
Estimate capped_t_test(const Baseline& base, const std::vector<double>& shifts, double rate) {
  const auto capped = [&](double cap) {
    return t_test(base, mapped(shifts, [=](double shift) { return std::min(shift, cap); }));
  };
  const auto [least, most] = std::ranges::minmax(shifts);
  const auto weakness = [&](double cap) { return -capped(cap).least(rate); };
  return capped(boost::math::tools::brent_find_minima(weakness, least, most, 24).first);
}

// Needs no estimate of the noise to be good, and takes none from the new side.
Estimate coarse_test(const Baseline& base, double shift, double caution = 1) {
  const double seen = base.noise.variance * (base.weight + std::max(base.run_weight, 1.0));
  return {shift, 0, INFINITY,
          caution * std::hypot(2 * std::sqrt(seen), base.hidden_error, single_process_allowance)};
}

// What a change of timer can add to a shift in `direction`, 1 or -1.
double excused_shift(const Baseline& base, double direction) {
  const double excused_us = direction > 0 ? base.excused_us.high : base.excused_us.low;
  return direction * std::log1p(std::max(excused_us / base.time_us, -1.0));
}

// The evidence that the times have moved in `direction`, if there is enough.
std::optional<Estimate> evidence(const Baseline& base, const std::vector<double>& sorted_us,
                                 double direction, double threshold, double rate) {
  const auto shift_of = [&](double us, double level) {
    return direction * (std::log(us) - level) - excused_shift(base, direction);
  };
  const std::vector<double> tested_us =
      base.run_weight > 0 ? std::vector{median(sorted_us)} : sorted_us;
  const auto shifts = mapped(tested_us, [&](double us) { return shift_of(us, base.level); });
  const double middle = shift_of(median(sorted_us), std::log(base.time_us));
  double size = middle;
  if (direction > 0 && shifts.size() > 3) {
    // The median hides a slow minority, and the mean shows it. The slowest counts as the next.
    const double lone = (shifts.back() - shifts.end()[-2]) / static_cast<double>(shifts.size());
    size = std::max(size, mean(shifts) - lone);
  }
  if (size >= threshold && size > base.mode_gap) {
    const Estimate fine = capped_t_test(base, shifts, rate);
    if (fine.least(rate) > share_to_clear * threshold) return fine;
  }
  const Estimate coarse = coarse_test(base, middle);
  if (middle >= threshold && coarse.least(rate) > 0) return coarse;
  if (direction < 0 || base.slowest_us == 0 || sorted_us.size() < 5) return std::nullopt;

  // The slow end rests on few observations, so it needs twice the margin.
  const Estimate some =
      coarse_test(base, shift_of(slow_end(sorted_us), std::log(base.slow_end_us)), 2);
  if (some.shift >= threshold && some.least(rate) > 0) return some;
  const double separation = shift_of(sorted_us.front() * (1 + 1e-9), std::log(base.slowest_us));
  if (middle >= threshold &&
      separation >= std::max(std::log(plain_ratio), errors_in_a_step * base.hidden_error))
    return Estimate{separation};
  return std::nullopt;
}

Interval looks_of(const Baseline& base, const Change& change, double threshold) {
  const double bar =
      std::log1p(std::max(clear_slowdown, threshold)) + base.hidden_error + base.scatter;
  const auto [better, worse] = std::minmax(change.ratio, change.slow_end_ratio);
  return {(std::log(better) + excused_shift(base, -1)) / bar,
          (std::log(worse) - excused_shift(base, 1)) / bar};
}

}  // namespace

double critical_value(double rate, double degrees_of_freedom) {
  // A quantile is slow to compute. Rounding the degrees down errs on the wide side.
  thread_local std::map<std::pair<double, double>, double> known;
  const double degrees = std::clamp(std::floor(degrees_of_freedom), 1.0, 1e5);
  const auto [entry, fresh] = known.try_emplace({rate, degrees});
  if (fresh) entry->second = quantile(complement(boost::math::students_t(degrees), rate / 2));
  return entry->second;
}

Change judge(const Baseline& base, std::vector<double> new_us, double threshold, double rate) {
  constexpr double interval_rate = 0.05;
  const double least_shift = std::log1p(threshold);
  std::ranges::sort(new_us);
  const std::vector<double> tested_us = base.run_weight > 0 ? std::vector{median(new_us)} : new_us;
  const Estimate whole = t_test(base, mapped(without_outlier(tested_us),
                                             [&](double us) { return std::log(us) - base.level; }));
  const Estimate coarse = coarse_test(base, whole.shift);
  const double margin = whole.degrees_of_freedom < 4
                            ? std::min(whole.margin(interval_rate), coarse.margin(interval_rate))
                            : whole.margin(interval_rate);
  const double needed = std::max(whole.margin(rate) + share_to_clear * least_shift, base.mode_gap);
  Change change{
      .ratio = median(new_us) / base.time_us,
      .interval = {std::exp(whole.shift - margin), std::exp(whole.shift + margin)},
      .detectable = std::expm1(std::max(std::min(needed, coarse.margin(rate)), least_shift)),
      .base_us = base.time_us,
      .slow_end_ratio = slow_end(new_us) / base.slow_end_us,
      .mean_ratio = mean(new_us) / base.time_us,
      .observations = new_us.size()};
  change.looks = looks_of(base, change, threshold);
  // A run is tested by its median, but its interval must not hide its slow rounds.
  if (base.run_weight > 0 && change.looks.high >= 1)
    change.interval.high = std::max(change.interval.high, change.slow_end_ratio);

  std::optional<Estimate> found = evidence(base, new_us, 1, least_shift, rate);
  if (found) {
    change.verdict = Verdict::slower;
    change.uneven = change.ratio < 1 + threshold || 2 * std::log(change.ratio) < found->shift;
    if (change.uneven) change.ratio = std::max(change.ratio, slow_end(new_us) / base.time_us);
    change.interval.low = std::max(change.interval.low, std::exp(found->least(interval_rate)));
  } else if (change.looks.high < 1 && (found = evidence(base, new_us, -1, least_shift, rate))) {
    change.verdict = Verdict::faster;
    change.interval.high = std::min(change.interval.high, std::exp(-found->least(interval_rate)));
  }
  change.interval = {std::min(change.interval.low, change.ratio),
                     std::max(change.interval.high, change.ratio)};
  change.at_most = change.interval.high - base.excused_us.low / base.time_us;
  const bool within = std::max(change.interval.high, 1 / change.interval.low) < 1 + threshold;
  if (!found && within && change.looks.high < 1 && base.excused_us.low == base.excused_us.high)
    change.verdict = Verdict::same;
  return change;
}

}  // namespace warpgauge
