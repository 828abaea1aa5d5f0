// Descriptive statistics. Each needs at least one value.
#pragma once

#include <algorithm>
#include <cmath>
#include <map>
#include <optional>
#include <span>
#include <vector>

namespace warpgauge {

struct Interval {
  double low = 0;
  double high = 0;
};

double mean(std::span<const double> values);

// The unbiased estimate; 0 for a single value.
double variance(std::span<const double> values);

double median(std::vector<double> values);

double geometric_mean(std::span<const double> values);

// The value that most have; of two that tie, the larger.
template <typename Value>
Value most_common(const std::vector<Value>& values) {
  std::map<Value, std::size_t, std::greater<>> counts;
  for (const Value& value : values) ++counts[value];
  return std::ranges::max_element(counts, {}, [](auto& each) { return each.second; })->first;
}

// A disturbed process is far from all the others. If one of four or more positive values is, it
// becomes the nearest of the rest.
std::vector<double> without_outlier(std::vector<double> values);

// Further than the two speeds of any kernel on record.
inline constexpr double outlier_ratio = 1.2;

// The geometric mean of the slowest two fifths, where the very slowest counts as the one after it.
// Of five values that is the second slowest, and of fewer than four the median.
double slow_end(std::vector<double> values);

// The median, or nothing if there are no values.
inline std::optional<double> typical(const std::vector<double>& values) {
  return values.empty() ? std::nullopt : std::optional(median(values));
}

// The mean of the middle half of the values (the interquartile mean).
double midmean(std::vector<double> values);

// The median of readings from a timer that counts in steps (Parzen's mid-distribution median). A
// time between two steps is read as either, the nearer more often, so their counts place it. Values
// more than `widest_step` apart are not neighbouring steps, and give the plain median.
double interpolated_median(const std::vector<double>& values, double widest_step);

// How far a reading is from the nearest multiple of the step, in steps.
inline double off_grid(double reading, double step) {
  return std::abs(std::remainder(reading, step)) / step;
}

// The first of these steps, which must fall, whose multiples most readings are near. A few strays
// change nothing.
std::optional<double> coarsest_grid(const std::vector<double>& readings,
                                    std::span<const double> steps);
inline constexpr double near_grid = 1.0 / 14;  // two steps of 32 ns beside one of 1.024 us

// The distribution-free interval for the median of independent observations: the narrowest pair
// of order statistics that covers it at least 90% of the time. With five observations that is
// their range (94%); fewer than five cannot reach 90% and give the range as well. One gives
// nothing.
std::optional<Interval> median_interval(std::vector<double> values);

}  // namespace warpgauge
