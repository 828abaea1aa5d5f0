#pragma once

#include <string>

#include "analyze/trends.hpp"

namespace warpgauge {

// One self-contained page: the steps, a trend chart for each case, and every run.
std::string history_html(const Trends& trends);

}  // namespace warpgauge
