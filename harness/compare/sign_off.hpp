// A comparison of two drivers, area by area.
#pragma once

#include "compare/comparison.hpp"

namespace warpgauge {

// Fills in `areas` and `untested` from the cases' verdicts, if the drivers differ.
void sign_off(Comparison& comparison);

}  // namespace warpgauge
