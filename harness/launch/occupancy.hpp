// How a multiprocessor hands out registers and shared memory, and how many blocks then fit.
#pragma once

#include <cstdint>

#include "launch/launch_rules.hpp"

namespace warpgauge {

// The registers that the hardware sets aside when it admits a block, which is more than threads
// times registers: both the warps and each warp's registers are rounded up.
std::uint64_t registers_for_block(Capability capability, std::uint64_t threads,
                                  std::uint64_t registers_per_thread);

// The largest block that the device's thread and register limits allow.
std::uint64_t largest_block(const DeviceLimits& limits, std::uint64_t registers_per_thread);

// The launch must be legal.
Occupancy occupancy_of(const DeviceLimits& limits, const Launch& launch);

}  // namespace warpgauge
