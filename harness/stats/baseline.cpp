#include "stats/baseline.hpp"

#include <algorithm>

#include "base/mapped.hpp"

namespace warpgauge {
namespace {

// Cases within this factor in time have about the same noise.
constexpr double like_factor = 3;

// The degrees of freedom that the like cases add, beside a case's own four or more. They share its
// processes, so even thousands of them add little that is independent.
constexpr double most_borrowed = 5;

// A case with this many times their variance is not like them.
constexpr double unlike_variance = 25;

// Kernels with two speeds may use up this share of the false alarms.
constexpr double share_for_two_speeds = 0.6;

// An unseen gap between two speeds may be this much wider than one that was seen.
constexpr double gap_margin = 1.15;

// The range of times that fall into two tight groups; otherwise 0.
double gap_between_modes(std::vector<double> times_us) {
  std::ranges::sort(times_us);
  double gap = 0;
  for (std::size_t at = 1; at < times_us.size(); ++at)
    gap = std::max(gap, std::log(times_us[at] / times_us[at - 1]));
  const double range = std::log(times_us.back() / times_us.front());
  return times_us.size() > 2 && gap > 0.75 * range ? range : 0;
}

// Those with a spread of their own.
std::vector<Baseline*> sorted_by_time(std::span<Baseline> baselines) {
  std::vector<Baseline*> by_time = mapped(baselines, [](Baseline& each) { return &each; });
  std::erase_if(by_time, [](const Baseline* each) { return each->noise.degrees_of_freedom == 0; });
  std::ranges::sort(by_time, {}, &Baseline::time_us);
  return by_time;
}

// From the faster half of each case's processes, which odd ones do not reach. It takes many cases
// to tell a busy machine from a noisy kernel.
double machine_scatter(std::span<const Observations> cases) {
  constexpr std::size_t least_cases = 10;
  constexpr double quartiles_to_tail = 3;  // two standard deviations
  if (cases.size() < least_cases) return 0;
  const double to_quartile = median(mapped(cases, [](const Observations& each) {
    std::vector<double> times_us = each.base_us;
    std::ranges::sort(times_us);
    return std::log(median(times_us) / times_us[times_us.size() / 4]);
  }));
  return std::min(quartiles_to_tail * to_quartile, clear_slowdown);
}

}  // namespace

Baseline baseline_of(const std::vector<double>& times_us, const Allowance& allowance) {
  // No process repeats a time more closely than this; equal readings come from a coarse timer.
  constexpr double least_variance = 1e-4 * 1e-4;
  const std::vector<double> usual_us = without_outlier(times_us);
  const std::vector<double> logs = mapped(usual_us, [](double us) { return std::log(us); });
  const auto count = static_cast<double>(logs.size());
  const double time_us = median(times_us);
  return {time_us,
          mean(logs),
          1 / count,
          slow_end(times_us),
          count < 5 ? 0 : std::ranges::max(usual_us),
          {std::max(variance(logs), least_variance), count - 1},
          allowance.error_at(time_us)};
}

void borrow_noise(std::span<Baseline> baselines) {
  const std::vector<Baseline*> by_time = sorted_by_time(baselines);
  std::vector<double> log_sums{0};
  for (const Baseline* each : by_time) {
    // The logarithm of a sample variance is low by about this much on average.
    const double degrees = each->noise.degrees_of_freedom;
    log_sums.push_back(log_sums.back() + std::log(each->noise.variance) +
                       (1 + 1 / (3 * degrees)) / degrees);
  }
  for (Baseline* each : by_time) {
    const auto first =
        std::ranges::lower_bound(by_time, each->time_us / like_factor, {}, &Baseline::time_us) -
        by_time.begin();
    const auto end =
        std::ranges::upper_bound(by_time, each->time_us * like_factor, {}, &Baseline::time_us) -
        by_time.begin();
    const auto count = static_cast<double>(end - first);
    const double usual = std::exp((log_sums[end] - log_sums[first]) / count);
    auto& [variance, degrees] = each->noise;
    if (variance > unlike_variance * usual) continue;
    const double borrowed = std::min({count - 1, most_borrowed * degrees / 4, most_borrowed});
    variance = std::lerp(variance, usual, borrowed / (degrees + borrowed));
    degrees += borrowed;
  }
}

std::vector<Baseline> baselines_of(std::span<const Observations> cases, double rate) {
  const double scatter = machine_scatter(cases);
  std::vector<Baseline> baselines = mapped(cases, [&](const Observations& each) {
    Baseline baseline = baseline_of(each.base_us, each.allowance);
    baseline.excused_us = each.excused_us;
    baseline.scatter = scatter;
    return baseline;
  });
  borrow_noise(baselines);
  const std::vector<Baseline*> by_time = sorted_by_time(baselines);

  // A kernel with two speeds has all its base processes at one and all its new ones at the other
  // once in 2^n comparisons, and nothing in its own times shows it. The rate has room for a few
  // such cases. If more of those as long as this one show two speeds, it must beat their gap.
  std::vector<double> gaps;  // falling
  auto unseen = by_time.rbegin();
  for (auto each = by_time.rbegin(); each != by_time.rend(); ++each) {
    for (; unseen != by_time.rend() && (*unseen)->time_us * like_factor >= (*each)->time_us;
         ++unseen) {
      const double gap =
          gap_between_modes(without_outlier(cases[*unseen - baselines.data()].base_us));
      if (gap > 0) gaps.insert(std::ranges::upper_bound(gaps, gap, std::greater()), gap);
    }
    const Observations& own = cases[*each - baselines.data()];
    const double room =
        share_for_two_speeds * rate * std::exp2(own.base_us.size() + own.new_us.size());
    if (room < static_cast<double>(gaps.size()))
      (*each)->mode_gap = gap_margin * gaps[static_cast<std::size_t>(room)];
  }
  return baselines;
}

std::vector<Change> judge_changes(std::span<const Observations> cases, double rate) {
  const Observations* each = cases.data();
  return mapped(baselines_of(cases, rate), [&](const Baseline& baseline) {
    const Observations& times = *each++;
    return judge(baseline, times.new_us, times.threshold, rate / static_cast<double>(cases.size()));
  });
}

}  // namespace warpgauge
