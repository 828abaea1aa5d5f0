#include "stats/statistics.hpp"

#include <algorithm>
#include <boost/math/distributions/binomial.hpp>
#include <cmath>
#include <numeric>
#include <stdexcept>

namespace warpgauge {

double mean(std::span<const double> values) {
  return std::accumulate(values.begin(), values.end(), 0.0) / static_cast<double>(values.size());
}

double variance(std::span<const double> values) {
  if (values.size() < 2) return 0;
  const double centre = mean(values);
  double squares = 0;
  for (const double value : values) squares += (value - centre) * (value - centre);
  return squares / static_cast<double>(values.size() - 1);
}

double median(std::vector<double> values) {
  if (values.empty()) throw std::invalid_argument("the median of no values");
  const auto middle = values.begin() + static_cast<std::ptrdiff_t>(values.size() / 2);
  std::nth_element(values.begin(), middle, values.end());
  if (values.size() % 2 == 1) return *middle;
  return std::midpoint(*std::max_element(values.begin(), middle), *middle);
}

double geometric_mean(std::span<const double> values) {
  double log_sum = 0;
  for (const double value : values) log_sum += std::log(value / values.front());
  return values.front() * std::exp(log_sum / static_cast<double>(values.size()));
}

std::vector<double> without_outlier(std::vector<double> values) {
  if (values.size() < 4) return values;
  std::vector<double> sorted = values;
  std::ranges::sort(sorted);
  double low = sorted.front();
  double high = sorted.back();
  const auto is_far = [](double gap, double rest) {
    return gap > std::max(outlier_ratio, std::pow(rest, 3));
  };
  if (const double next = sorted.end()[-2]; is_far(high / next, next / low))
    high = next;
  else if (is_far(sorted[1] / low, high / sorted[1]))
    low = sorted[1];
  for (double& value : values) value = std::clamp(value, low, high);
  return values;
}

double slow_end(std::vector<double> values) {
  if (values.size() < 4) return median(std::move(values));
  std::ranges::sort(values, std::greater());
  values[0] = values[1];
  return geometric_mean(std::span(values).first((2 * values.size() + 2) / 5));
}

double midmean(std::vector<double> values) {
  std::ranges::sort(values);
  const std::ptrdiff_t quarter = std::ssize(values) / 4;
  return values.size() < 4 ? median(values)
                           : mean(std::vector(values.begin() + quarter, values.end() - quarter));
}

double interpolated_median(const std::vector<double>& values, double widest_step) {
  // How many more values lie below this one than above it. The result is where that reaches zero.
  const auto lead = [&](double pivot) {
    std::ptrdiff_t count = 0;
    for (const double value : values) count += (value < pivot ? 1 : 0) - (value > pivot ? 1 : 0);
    return static_cast<double>(count);
  };
  const double plain = median(values);
  const double own_lead = lead(plain);
  if (own_lead == 0) return plain;

  const double direction = own_lead < 0 ? 1 : -1;
  std::optional<double> neighbour;
  double nearest = widest_step;
  for (const double value : values) {
    const double gap = (value - plain) * direction;
    if (gap <= 0 || gap > nearest) continue;
    neighbour = value;
    nearest = gap;
  }
  if (!neighbour) return plain;
  return std::lerp(plain, *neighbour, own_lead / (own_lead - lead(*neighbour)));
}

std::optional<double> coarsest_grid(const std::vector<double>& readings,
                                    std::span<const double> steps) {
  for (const double step : steps) {
    // Half of the readings of a grid twice as fine are near too.
    const auto near = std::ranges::count_if(
        readings, [&](double each) { return off_grid(each, step) <= near_grid; });
    if (4 * near > 3 * std::ssize(readings)) return step;
  }
  return std::nullopt;
}

std::optional<Interval> median_interval(std::vector<double> values) {
  const std::size_t count = values.size();
  if (count < 2) return std::nullopt;
  std::ranges::sort(values);

  // Dropping k values from an end misses the median when at most k lie on that side of it.
  const boost::math::binomial below(static_cast<double>(count), 0.5);
  std::size_t dropped = 0;
  while (cdf(below, static_cast<double>(dropped + 1)) <= 0.05) ++dropped;
  return Interval{values[dropped], values[count - 1 - dropped]};
}

}  // namespace warpgauge
