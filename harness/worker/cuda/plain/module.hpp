// A file of compiled kernels, loaded through the driver's API.
#pragma once

#include <optional>

#include "launch/launch_rules.hpp"
#include "worker/loaders/plain_kernel.hpp"

namespace warpgauge {

std::shared_ptr<Module> open_cuda_module(const std::string& file);

// As `live_launch`, which knows only the runtime's kernels. Nothing for one of those.
std::optional<Launch> module_launch(const Pass& pass);

}  // namespace warpgauge
