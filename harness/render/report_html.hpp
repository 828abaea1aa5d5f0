#pragma once

#include <string>

#include "analyze/summary.hpp"

namespace warpgauge {

// One self-contained page: charts, heat maps, and a table of every case.
std::string report_html(const Summary& summary);

}  // namespace warpgauge
