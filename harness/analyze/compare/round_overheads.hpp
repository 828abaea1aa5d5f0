// The costs that every round measures besides its cases.
#pragma once

#include "analyze/compare/compare.hpp"

namespace warpgauge::inline analyze {

// `context` has the sides' differences and allowance.
std::vector<RoundOverhead> round_overheads(const Side& base, const Side& next,
                                           const Comparison& context,
                                           const CompareOptions& options);

}  // namespace warpgauge::inline analyze
