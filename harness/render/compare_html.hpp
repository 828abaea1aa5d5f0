#pragma once

#include <string>

#include "analyze/comparison.hpp"

namespace warpgauge {

// One self-contained page: the verdict, the ratios with their intervals, and every case.
std::string compare_html(const Comparison& comparison);

}  // namespace warpgauge
