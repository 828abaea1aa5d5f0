// From judged cases to what a reader needs: findings by kernel, and their means.
#pragma once

#include <span>

#include "analyze/compare/comparison.hpp"

namespace warpgauge::inline analyze {

// Fills in everything that follows from `comparison.cases`, the overall verdict included.
void draw_conclusions(Comparison& comparison);

}  // namespace warpgauge::inline analyze
