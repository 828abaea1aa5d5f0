// A GPU's timer counts in steps: 32 ns on Hopper, and 1.024 or 2.048 us between events elsewhere.
#pragma once

#include <array>

#include "report/report.hpp"

namespace warpgauge {

inline constexpr auto timer_steps_us =
    std::to_array({4.096, 2.048, 1.024, 1.0, 0.512, 0.5, 0.256, 0.128, 0.064, 0.032});

// The steps that a report's own readings can show, without a sweep that was made for it.
inline constexpr auto coarse_steps_us = std::to_array({2.048, 1.024});

struct TimerGrid {
  Timer timer = Timer::host;
  double step_us = 0;  // 0 where the timer has none to speak of
  // Launches meet a coarse grid at any phase, so that the mean of their readings is the true time.
  bool evens_out = false;
  // Half the placements can be slower than the rest, and a median would jump between the two.
  bool mixes_placements = false;

  [[nodiscard]] bool is_coarse() const { return step_us >= 0.5; }

  // A round's one time: the mean of its middle half, or else its median, placed between the steps.
  [[nodiscard]] double time_of(const std::vector<double>& samples_us) const;

  // What the steps can add to a difference of two times, as a standard deviation.
  [[nodiscard]] double rounding_us() const;
};

// The step that the report records, unless its readings show a coarser one.
TimerGrid timer_grid(const Report& report);

}  // namespace warpgauge
