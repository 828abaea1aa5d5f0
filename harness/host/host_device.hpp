// The CPU as a Device: real CPU kernels on one core, validated and timed as a GPU's are.
#pragma once

#include <memory>

#include "measure/device.hpp"

namespace warpgauge {

std::unique_ptr<Device> open_host_device();

}  // namespace warpgauge
