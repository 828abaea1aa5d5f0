#pragma once

#include <string>

#include "analyze/summary.hpp"

namespace warpgauge {

// One row for each case. A figure that does not exist is an empty field.
std::string report_csv(const Summary& summary);

}  // namespace warpgauge
