// Did a time change? The statistics behind every verdict; docs/verdict.md gives the method.
#pragma once

#include <cmath>
#include <cstdint>
#include <vector>

#include "base/names.hpp"
#include "stats/statistics.hpp"

namespace warpgauge {

enum class Verdict : std::uint8_t {
  slower,
  faster,
  same,
  undecided,
  broken,
  missing,
  added,
  not_comparable,
};

constexpr auto names(Verdict /*tag*/) {
  return std::to_array<std::string_view>(
      {"slower", "faster", "same", "undecided", "broken", "missing", "new", "not_comparable"});
}

inline constexpr double default_threshold = 0.02;
inline constexpr double default_false_alarm_rate = 0.01;

// The standard deviation that is assumed of a ratio when there are too few processes to show it.
inline constexpr double single_process_allowance = 0.07;

// A time looks clearly worse from this far beyond its allowance, so that a true 10% does.
inline constexpr double clear_slowdown = 0.08;

// Natural logarithms of time keep a ratio as a difference, so all noise below is in them.
struct Noise {
  double variance = 0;  // of one observation
  double degrees_of_freedom = 0;
};

// All that is known of a case before its new side is seen. Nothing here may depend on a new time,
// or a regression could widen the noise and hide in it.
struct Baseline {
  double time_us = 0;  // the median
  double level = 0;    // the mean logarithm
  double weight = 1;   // the level's variance, over that of one observation
  double slow_end_us = 0;
  double slowest_us = 0;  // of five observations or more; otherwise 0
  Noise noise;
  double hidden_error = 0;  // of the ratio: a standard deviation that no repeat can show
  double mode_gap = 0;      // a kernel with two speeds can jump this far by chance
  Interval excused_us;      // what a change of timer can add to the new side
  // Set when `noise` is that between whole runs: the variance of the new run, over one of theirs.
  double run_weight = 0;
  double scatter = 0;  // how far a busy machine moves all cases; it raises the bar of `looks`
};

struct Change {
  Verdict verdict = Verdict::undecided;  // slower, faster, same or undecided
  double ratio = 1;                      // new time over base time
  Interval interval;                     // of the ratio, at 95% for this case alone
  double detectable = 0;  // the smallest slowdown that would have been called: 0.05 is 5%
  double base_us = 0;
  double at_most = 1;  // the largest ratio that the interval and a change of timer leave open
  double slow_end_ratio = 1;
  double mean_ratio = 1;  // by the mean of the new times, an odd one included
  // How the median and the slow end look with no test, the better of them first. From 1 on that is
  // clearly worse, and from -1 down clearly better.
  Interval looks;
  std::size_t observations = 0;  // on the new side
  bool uneven = false;  // only some of the new observations are slower, and the ratio is theirs
};

// The value that Student's |t| passes with probability `rate`.
double critical_value(double rate, double degrees_of_freedom = INFINITY);

// The one rule. `threshold` is the smallest change that matters (0.02 is 2%), and `rate` the chance
// of calling this case slower or faster when it is neither. Times are finite and positive. Raising
// a new time never takes a verdict of `slower` away.
Change judge(const Baseline& base, std::vector<double> new_us, double threshold, double rate);

}  // namespace warpgauge
