// Figures as text, the same in every format.
#pragma once

#include <string>

#include "stats/statistics.hpp"

namespace warpgauge {

// Three or four digits in a fitting unit: "512 ns", "5.09 µs", "238.8 µs", "1.50 ms", "2.00 s".
std::string format_time(double time_us);

// Three digits, or all that come before the point: "0.812", "96.7", "4291". Empty for nothing.
std::string format_figure(std::optional<double> value);

std::string format_ratio(double ratio);  // "1.05x"

// A fraction: 0.02 is "2%", 0.0531 is "5.3%".
std::string format_percent(double fraction);

// A ratio as a signed change: 1.052 is "+5.2%".
std::string format_change(double ratio);

std::string format_change(const Interval& ratios);  // "+4.1% to +6.3%"

}  // namespace warpgauge
