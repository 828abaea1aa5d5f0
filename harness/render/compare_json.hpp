// Verdicts as JSON. docs/verdict.md describes the fields.
#pragma once

#include <span>
#include <string>

#include "analyze/comparison.hpp"
#include "analyze/fleet.hpp"

namespace warpgauge {

// One comparison, or several against the same base.
std::string compare_json(std::span<const Comparison> comparisons);

std::string fleet_json(const FleetComparison& fleet);

}  // namespace warpgauge
