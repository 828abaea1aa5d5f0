// The launch rules about code: whether the binary, the driver and the GPU fit together.
#pragma once

#include "core/launch_rules.hpp"

namespace warpgauge {

// Adds its violations and notes to the verdict.
void judge_code(const DeviceLimits& limits, const Launch& launch, LaunchVerdict& verdict);

// Code built for an old capability keeps that capability's limit on the grid's x dimension.
std::uint64_t largest_grid_x(const DeviceLimits& limits, const Launch& launch);

}  // namespace warpgauge
