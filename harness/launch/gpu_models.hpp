// Common GPUs by name.
#pragma once

#include "launch/capability.hpp"

namespace warpgauge {

struct GpuModel {
  Capability capability;
  std::uint64_t multiprocessors = 0;  // 0 where parts of that name differ
};

// As people and nvidia-smi write it: "h100", "RTX 3090", "NVIDIA A100-SXM4-80GB".
std::optional<GpuModel> find_gpu_model(std::string_view name);

}  // namespace warpgauge
