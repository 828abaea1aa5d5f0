// From judged cases to what a reader needs: findings by kernel, and their means.
#pragma once

#include <span>

#include "compare/comparison.hpp"

namespace warpgauge {

// Fills in everything that follows from `comparison.cases`, the overall verdict included.
void draw_conclusions(Comparison& comparison);

}  // namespace warpgauge
