// A case's noise, from its baseline's processes and from those of the cases that are like it.
#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include "stats/change.hpp"

namespace warpgauge {

// Noise between the sides that their observations cannot show, as a standard deviation in parts.
struct Allowance {
  double fraction = 0;
  double time_us = 0;
  // Where its scratch lies costs each case its own amount: at most a tenth of its time past 1 us.
  double placement_us = 0;

  [[nodiscard]] double error_at(double us) const {
    return std::hypot(fraction, time_us / us, std::clamp((us - 1) / 10, 0.0, placement_us) / us);
  }
};

inline Allowance operator+(const Allowance& left, const Allowance& right) {
  return {std::hypot(left.fraction, right.fraction), std::hypot(left.time_us, right.time_us),
          std::max(left.placement_us, right.placement_us)};
}

// One case. Each value is a finite, positive time from a process of its own, and each side has at
// least one. Where cases share processes, they list them in the same order.
struct Observations {
  std::vector<double> base_us;
  std::vector<double> new_us;
  double threshold = default_threshold;
  Allowance allowance;
  Interval excused_us;
};

// From these times alone.
Baseline baseline_of(const std::vector<double>& times_us, const Allowance& allowance);

// Moderated variances (Smyth, 2004): each is drawn towards those of the cases that take about as
// long.
void borrow_noise(std::span<Baseline> baselines);

// One for each case. `rate` is the chance of a false alarm in any of them.
std::vector<Baseline> baselines_of(std::span<const Observations> cases, double rate);
std::vector<Change> judge_changes(std::span<const Observations> cases,
                                  double rate = default_false_alarm_rate);

}  // namespace warpgauge
