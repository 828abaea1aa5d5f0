// Verdicts as JSON. docs/verdict.md describes the fields.
#pragma once

#include <span>
#include <string>

#include "analyze/comparison.hpp"

namespace warpgauge {

// One comparison, or several against the same base.
std::string compare_json(std::span<const Comparison> comparisons);

}  // namespace warpgauge
