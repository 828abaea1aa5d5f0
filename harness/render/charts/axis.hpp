// The scales of charts.
#pragma once

#include <string>
#include <vector>

#include "stats/statistics.hpp"

namespace warpgauge {

// A labelled place on an axis.
struct Tick {
  double at = 0;
  std::string label;
};

struct Axis {
  std::string title;
  Interval range;
  bool logarithmic = false;
  std::vector<Tick> ticks;
  bool is_list = false;  // of names, which are slanted to fit
};

// From 0 to 1. A value beyond the range lands on its end.
double place_on(const Axis& axis, double value);

// A range that `widen` can start from.
Interval empty_range();
void widen(Interval& range, double value);

// Each covers the range, with a little room and a few round ticks.
Axis axis_from_zero(std::string title, double most);
Axis size_axis(Interval elements);
Axis time_axis(Interval times_us);
Axis ratio_axis(Interval ratios, std::string title = "new time against base");

}  // namespace warpgauge
