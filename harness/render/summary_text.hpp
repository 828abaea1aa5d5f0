#pragma once

#include <string>

#include "analyze/summary.hpp"

namespace warpgauge {

// For a terminal: the device, each variant's best launch shape, then whatever did not run well.
// Unless `every_row` is set, the table keeps to one element type so that it fits a screen.
std::string summary_text(const Summary& summary, bool every_row);

}  // namespace warpgauge
