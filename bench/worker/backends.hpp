// The kinds of device that this worker was built with.
#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "measure/device.hpp"
#include "report/inventory.hpp"

namespace warpgauge {

std::vector<Backend> built_backends();
Inventory inventory_of(Backend backend);
std::unique_ptr<Device> open_device(Backend backend, std::uint64_t index);

}  // namespace warpgauge
