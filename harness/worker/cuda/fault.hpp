// CUDA's errors in plain words.
#pragma once

#include <cuda_runtime_api.h>

#include <string>

#include "worker/device.hpp"

namespace warpgauge {

// CUDA's name for the error, what it means, and what to do.
std::string explain_cuda_error(cudaError_t error);

// What an error from a kernel's launch makes of its case.
Status status_of_launch_error(cudaError_t error);

// For the harness's own calls. They fail when a kernel has broken the context, so the case is
// `crashed`, or `timeout` if the driver's watchdog ended it.
void require_cuda(cudaError_t status);

// For a call that may fail harmlessly: forgets its error, unless the context is broken.
void clear_or_throw(cudaError_t error);

// Runs a kernel's host code, and throws DeviceFault if that or any launch in it failed.
void call_cuda_kernel(const Work& work);

}  // namespace warpgauge
