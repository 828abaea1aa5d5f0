#pragma once

#include <string>

#include "analyze/fleet.hpp"

namespace warpgauge {

// One self-contained page: the verdict and the nodes to look at, then each model, then every GPU.
std::string fleet_html(const FleetComparison& fleet);

}  // namespace warpgauge
