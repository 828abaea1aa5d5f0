// A file of compiled kernels, loaded through the driver's API.
#pragma once

#include <cuda_runtime_api.h>

#include <optional>

#include "launch/launch_rules.hpp"
#include "worker/loaders/plain_kernel.hpp"

namespace warpgauge {

std::shared_ptr<Module> open_cuda_module(const std::string& file);

// A graph's kernel that this runtime does not know, if the driver can describe it.
std::optional<Pass> pass_by_driver(cudaGraphNode_t node);

// As `live_launch`, which knows only the runtime's kernels. Nothing for one of those.
std::optional<Launch> module_launch(const Pass& pass);

}  // namespace warpgauge
