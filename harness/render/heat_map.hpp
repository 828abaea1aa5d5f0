#pragma once

#include <string>

#include "render/report_charts.hpp"

namespace warpgauge {

// An HTML table of sizes by blocks for each variant that was tried with a block of a given size.
std::string heat_maps_html(const Sweep& sweep);

}  // namespace warpgauge
