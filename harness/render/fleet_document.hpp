// What a fleet comparison says, shared by its formats.
#pragma once

#include <string>

#include "analyze/fleet.hpp"
#include "render/document.hpp"

namespace warpgauge {

// The first section holds the nodes to look at.
Document fleet_document(const FleetComparison& fleet);

std::string fleet_headline(const FleetComparison& fleet);
std::string model_name(const Comparison& model);
std::string gpu_line(const FleetGpu& gpu);
std::string missing_host_line(const MissingHost& missing);

}  // namespace warpgauge
