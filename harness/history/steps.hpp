// The noise and the steps in one case's times from run to run. docs/history.md gives the method.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "stats/change.hpp"

namespace warpgauge {

// Positions count the times that were given.
struct Step {
  std::size_t at = 0;        // the first time of the new level
  std::size_t earliest = 0;  // the noise allows `at` to be anywhere from here
  std::size_t latest = 0;    // to here
  double before_us = 0;
  double after_us = 0;
  bool gradual = false;  // a drift from `earliest` to `latest`
};

struct Level {
  std::size_t begin = 0;
  std::size_t end = 0;
  double time_us = 0;
};

struct Steps {
  Noise noise;  // of one run, from the latest sixty
  std::vector<Level> levels;
  std::vector<Step> steps;
  std::vector<std::size_t> odd;  // lone times far from both neighbours
};

struct StepOptions {
  double threshold = 0;         // the smallest step that matters: 0.02 is 2%
  double false_alarm_rate = 0;  // for these times as a whole
  double rounding_us = 0;       // the standard deviation that the timer's step adds
};

// There must be at least one time, and each must be finite and positive.
Steps find_steps(std::span<const double> times_us, const StepOptions& options);

}  // namespace warpgauge
