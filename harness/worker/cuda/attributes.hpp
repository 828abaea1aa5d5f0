// A live GPU and a loaded kernel, in the terms of the kernel contract and the launch rules.
#pragma once

#include <cuda_runtime_api.h>

#include <cstdint>

#include "launch/launch_rules.hpp"
#include "warpgauge/kernel.hpp"

namespace warpgauge {

// These throw CudaError.
std::uint64_t device_attribute(cudaDeviceAttr attribute, int device);
DeviceInfo live_info(int device);  // which must be the current one
// Unknown for an integrated GPU, whose memory clock does not follow the usual formula.
std::optional<double> peak_gb_per_s_of(int device);
DeviceLimits live_limits(int device);
// "sm_90" for native code, or "compute_75" for PTX that the driver has compiled. PTX for the GPU's
// own capability looks native here.
std::string loaded_code(const void* function);

Launch live_launch(const void* function, Dim3 grid, Dim3 block, std::uint64_t dynamic_shared_bytes);

}  // namespace warpgauge
