// The limits of a live GPU and the needs of a loaded kernel, in the launch rules' terms.
#pragma once

#include <cuda_runtime_api.h>

#include <cstdint>

#include "core/launch_rules.hpp"

namespace warpgauge {

// These throw CudaError.
std::uint64_t device_attribute(cudaDeviceAttr attribute, int device);
DeviceLimits live_limits(int device);
Launch live_launch(const void* function, Dim3 grid, Dim3 block, std::uint64_t dynamic_shared_bytes);

}  // namespace warpgauge
