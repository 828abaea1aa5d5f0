// The costs that every round measures besides its cases.
#pragma once

#include "compare/compare.hpp"

namespace warpgauge {

// `context` has the sides' differences and allowance.
std::vector<RoundOverhead> round_overheads(const Side& base, const Side& next,
                                           const Comparison& context,
                                           const CompareOptions& options);

}  // namespace warpgauge
