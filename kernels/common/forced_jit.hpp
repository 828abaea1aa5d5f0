#pragma once

#include <cstdlib>
#include <string_view>

namespace warpgauge {

// Whether the driver ignores native code in this process, and compiles the PTX.
inline bool jit_is_forced() {
  const char* const value = std::getenv("CUDA_FORCE_PTX_JIT");
  return value != nullptr && std::string_view(value) == "1";
}

}  // namespace warpgauge
