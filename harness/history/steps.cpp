#include "history/steps.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "base/mapped.hpp"

namespace warpgauge {
namespace {

// Where each stretch of the times begins, and then their number.
using Cuts = std::vector<std::size_t>;

double square(double value) { return value * value; }

// Means and residuals of any stretch of values, in constant time.
class PrefixSums {
 public:
  explicit PrefixSums(std::span<const double> values) : totals_(1) {
    for (const double value : values) {
      const Totals last = totals_.back();
      const auto position = static_cast<double>(totals_.size() - 1);
      totals_.push_back(
          {last.plain + value, last.squared + square(value), last.by_position + position * value});
    }
  }

  [[nodiscard]] std::size_t size() const { return totals_.size() - 1; }

  [[nodiscard]] double mean(std::size_t begin, std::size_t end) const {
    return (totals_[end].plain - totals_[begin].plain) / static_cast<double>(end - begin);
  }

  // The sum of squares around the mean.
  [[nodiscard]] double flat_residual(std::size_t begin, std::size_t end) const {
    return totals_[end].squared - totals_[begin].squared -
           square(totals_[end].plain - totals_[begin].plain) / static_cast<double>(end - begin);
  }

  [[nodiscard]] double step_residual(std::size_t begin, std::size_t at, std::size_t end) const {
    return flat_residual(begin, at) + flat_residual(at, end);
  }

  // The same around the best straight line.
  [[nodiscard]] double slope_residual(std::size_t begin, std::size_t end) const {
    const auto count = static_cast<double>(end - begin);
    const double middle = static_cast<double>(begin + end - 1) / 2;
    const double moment =
        totals_[end].by_position - totals_[begin].by_position - middle * count * mean(begin, end);
    return flat_residual(begin, end) - square(moment) / (count * (square(count) - 1) / 12);
  }

 private:
  struct Totals {
    double plain = 0;
    double squared = 0;
    double by_position = 0;
  };
  std::vector<Totals> totals_;
};

// A run is compared with one of this many before it.
constexpr std::size_t neighbours = 3;

// Times further apart than this are two levels, however often the runs move between them. It is
// more than the two speeds of any kernel on record, and many times the usual gap to a neighbour.
double widest_noise(std::span<const double> logs) {
  std::vector<double> gaps;
  for (std::size_t at = 1; at < logs.size(); ++at) {
    double& gap = gaps.emplace_back(INFINITY);
    for (std::size_t lag = 1; lag <= std::min(at, neighbours); ++lag)
      gap = std::min(gap, std::abs(logs[at] - logs[at - lag]));
  }
  return std::max(std::log(1.15), 10 * typical(gaps).value_or(0));
}

// Differences between neighbours show the noise whatever the level, and however it drifts. A few
// that dwarf the rest are steps or accidents, and are left out; more than a few are the noise.
Noise noise_between(std::span<const double> logs, const Cuts& known_steps, double floor) {
  constexpr std::size_t recent_runs = 60;
  const std::size_t first = logs.size() - std::min(logs.size(), recent_runs);
  const double widest = widest_noise(logs.subspan(first));
  std::vector<double> squares;
  for (std::size_t at = first + 1; at < logs.size(); ++at) {
    for (std::size_t lag = 1; lag <= std::min(at, neighbours); ++lag) {
      const double difference = logs[at] - logs[at - lag];
      if (std::abs(difference) > widest) continue;
      if (lag > 1 || !std::ranges::binary_search(known_steps, at))
        squares.push_back(square(difference));
      break;
    }
  }
  if (squares.empty()) return {square(floor), 0};
  std::ranges::sort(squares);
  const auto limit_without = [&](std::size_t few) {
    return square(4) * squares[squares.size() - 1 - few];
  };
  // One odd run and one step make three, which is most of a short history.
  const double limit =
      std::min(limit_without(std::min(squares.size() / 4, 2 + squares.size() / 20)),
               std::max(limit_without(std::min<std::size_t>(3, squares.size() * 3 / 5)),
                        square(std::log(outlier_ratio))));
  while (squares.back() > limit) squares.pop_back();
  // Neighbouring differences share a time, so each is worth about two thirds of an observation.
  return {mean(squares) / 2 + square(floor), 2 * static_cast<double>(squares.size()) / 3};
}

// The division into flat stretches with the least residual plus `penalty` for each cut. A stretch
// that is longer than `reach` can only continue the best one so far, which keeps the work linear.
Cuts best_cuts(const PrefixSums& sums, double penalty) {
  constexpr std::size_t reach = 200;
  std::vector<double> cost(sums.size() + 1);
  std::vector<std::size_t> last_cut(sums.size() + 1);
  for (std::size_t end = 1; end <= sums.size(); ++end) {
    cost[end] = std::numeric_limits<double>::infinity();
    const auto consider = [&](std::size_t begin) {
      const double total = cost[begin] + penalty + sums.flat_residual(begin, end);
      if (total >= cost[end]) return;
      cost[end] = total;
      last_cut[end] = begin;
    };
    consider(last_cut[end - 1]);
    for (std::size_t begin = end - std::min(end, reach); begin < end; ++begin) consider(begin);
  }
  Cuts cuts{sums.size()};
  while (cuts.back() > 0) cuts.push_back(last_cut[cuts.back()]);
  std::ranges::reverse(cuts);
  return cuts;
}

double rise_at(const PrefixSums& sums, const Cuts& cuts, std::size_t index) {
  return sums.mean(cuts[index], cuts[index + 1]) - sums.mean(cuts[index - 1], cuts[index]);
}

// Smallest first, so that small steps in one direction add up to one that counts.
void drop_small_cuts(const PrefixSums& sums, Cuts& cuts, double least_rise) {
  while (cuts.size() > 2) {
    std::pair<double, std::size_t> smallest{least_rise, 0};
    for (std::size_t index = 1; index + 1 < cuts.size(); ++index) {
      smallest = std::min(smallest, {std::abs(rise_at(sums, cuts, index)), index});
    }
    if (smallest.second == 0) return;
    cuts.erase(cuts.begin() + static_cast<std::ptrdiff_t>(smallest.second));
  }
}

Cuts cuts_of(const PrefixSums& sums, const Noise& noise, const StepOptions& options) {
  const double rate = options.false_alarm_rate / static_cast<double>(sums.size());
  const Baseline level{.time_us = 1, .weight = 0, .slow_end_us = 1, .noise = noise};
  Cuts cuts = best_cuts(sums, square(std::log1p(judge(level, {1}, 0, rate).detectable)));
  drop_small_cuts(sums, cuts, std::log1p(options.threshold));
  return cuts;
}

// Gives each lone spike the level before it, and returns their positions.
std::vector<std::size_t> flatten_spikes(std::vector<double>& logs, const Cuts& cuts) {
  const PrefixSums sums(logs);
  std::vector<std::size_t> spikes;
  for (std::size_t index = 1; index + 2 < cuts.size(); ++index) {
    const bool returns = rise_at(sums, cuts, index) * rise_at(sums, cuts, index + 1) < 0;
    if (cuts[index + 1] != cuts[index] + 1 || !returns) continue;
    spikes.push_back(cuts[index]);
    logs[cuts[index]] = sums.mean(cuts[index - 1], cuts[index]);
    ++index;  // the run after a spike is a return to normal, not another spike
  }
  return spikes;
}

Step step_of_levels(const PrefixSums& sums, const Level& before, const Level& after,
                    const Noise& noise) {
  Step step{after.begin, after.begin, after.begin, before.time_us, after.time_us};
  const auto residual = [&](std::size_t at) {
    return sums.step_residual(before.begin, at, after.end);
  };
  const double best = residual(step.at);
  step.gradual = after.end - before.begin >= 6 &&
                 sums.slope_residual(before.begin, after.end) < best - noise.variance;
  if (step.gradual) {
    step.earliest = before.begin + 1;
    step.latest = after.end - 1;
    return step;
  }
  // Places that are at least a hundredth as likely as the best.
  const double tolerated = best + 2 * std::log(100) * noise.variance;
  for (std::size_t at = before.begin + 1; at < after.end; ++at) {
    if (residual(at) > tolerated) continue;
    step.earliest = std::min(step.earliest, at);
    step.latest = std::max(step.latest, at);
  }
  return step;
}

bool is_slower(const Step& step) { return step.after_us > step.before_us; }

// A drift is found as a flight of small steps, and is told as one.
std::vector<Step> join_drifts(const std::vector<Step>& steps) {
  std::vector<Step> joined;
  for (const Step& step : steps) {
    if (joined.empty() || !step.gradual || !joined.back().gradual ||
        is_slower(step) != is_slower(joined.back())) {
      joined.push_back(step);
    } else {
      joined.back().latest = step.latest;
      joined.back().after_us = step.after_us;
    }
  }
  return joined;
}

}  // namespace

Steps find_steps(std::span<const double> times_us, const StepOptions& options) {
  const double centre_us = median({times_us.begin(), times_us.end()});
  auto logs = mapped(times_us, [&](double time_us) { return std::log(time_us / centre_us); });
  // Equal readings come from a coarse timer; no run repeats a time exactly.
  const double floor = std::hypot(1e-4, options.rounding_us / centre_us);

  // A first look finds the plain steps, which then stay out of the noise.
  Steps found{.noise = noise_between(logs, {}, floor)};
  Cuts cuts = cuts_of(PrefixSums(logs), found.noise, options);
  if (cuts.size() > 2) {
    found.noise = noise_between(logs, cuts, floor);
    found.odd = flatten_spikes(logs, cuts_of(PrefixSums(logs), found.noise, options));
    cuts = cuts_of(PrefixSums(logs), found.noise, options);
  }

  const PrefixSums sums(logs);
  for (std::size_t index = 1; index < cuts.size(); ++index) {
    const Level level{cuts[index - 1], cuts[index],
                      centre_us * std::exp(sums.mean(cuts[index - 1], cuts[index]))};
    if (index > 1) {
      found.steps.push_back(step_of_levels(sums, found.levels.back(), level, found.noise));
    }
    found.levels.push_back(level);
  }
  found.steps = join_drifts(found.steps);
  return found;
}

}  // namespace warpgauge
