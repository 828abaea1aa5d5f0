// The CPU as a Device, and what Linux says about this machine.
#pragma once

#include <cstdint>
#include <memory>

#include "worker/device.hpp"

namespace warpgauge {

DeviceDescription describe_host();

std::uint64_t last_level_cache_bytes();

// What can be touched without swapping or meeting the control group's limit. An allocation alone
// does not tell, since Linux grants more than it has.
std::uint64_t available_memory_bytes();

// Real CPU kernels on one core, validated and timed as a GPU's are.
std::unique_ptr<Device> open_cpu_device(std::uint64_t most_placements = 1);

}  // namespace warpgauge
