// Which code in a binary a GPU can run.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "launch/capability.hpp"

namespace warpgauge {

struct CodeTarget {
  std::string text;  // "sm_90a", "compute_75"
  bool is_ptx = false;
  Capability capability;
  char suffix = '\0';  // 'a' for one capability alone, 'f' for a family
};

// "sm_20,compute_20", or targets as nvcc, PyTorch or CMake take them. Throws InputError, naming
// `what`, otherwise.
std::vector<CodeTarget> parse_code_targets(std::string_view text, std::string_view what);

struct Binary {
  std::vector<CodeTarget> targets;
  // CUDA versions as the API counts them (13000 for 13.0); 0 when unknown.
  int toolkit_version = 0;
  int driver_version = 0;
  bool force_jit = false;  // native code is ignored, as under CUDA_FORCE_PTX_JIT=1
};

// The target that the driver picks for this capability: native code if it can, otherwise PTX.
std::optional<CodeTarget> runnable_target(Capability capability, const Binary& binary);

// The native target of a capability: sm_86 for 8.6.
CodeTarget native_target(Capability capability);

// What to build for this capability with a toolkit that may be older than it; 0 is any toolkit.
CodeTarget best_target(Capability capability, int toolkit_version);

int first_toolkit(const CodeTarget& target);

// "sm_20, compute_20".
std::string target_names(const Binary& binary);

// "12.9" is 12090. Throws InputError, naming `what`, for other text.
int parse_cuda_version(std::string_view text, std::string_view what);
std::string cuda_version_name(int version);

}  // namespace warpgauge
