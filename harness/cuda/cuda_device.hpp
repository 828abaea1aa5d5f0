// A GPU as a Device.
#pragma once

#include <memory>

#include "measure/device.hpp"

namespace warpgauge {

// `index` is CUDA's. Throws DeviceFault when the GPU cannot be used.
std::unique_ptr<Device> open_cuda_device(int index);

}  // namespace warpgauge
