// A comparison's verdict in a sentence or two, with which every format leads.
#pragma once

#include <string>

#include "analyze/comparison.hpp"

namespace warpgauge {

std::string compare_headline(const Comparison& comparison);

}  // namespace warpgauge
