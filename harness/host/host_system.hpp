// What Linux says about this machine.
#pragma once

#include <cstdint>

#include "report/report.hpp"

namespace warpgauge {

DeviceDescription describe_host();

std::uint64_t last_level_cache_bytes();

// What can be touched without swapping or meeting the control group's limit. An allocation alone
// does not tell, since Linux grants more than it has.
std::uint64_t available_memory_bytes();

}  // namespace warpgauge
