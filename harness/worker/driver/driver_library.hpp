// Which user-mode driver this process runs on.
#pragma once

#include "protocol/protocol.hpp"

namespace warpgauge {

// Loads libcuda.so.1 as the CUDA runtime does, and starts nothing. The kernel module is left empty.
DriverLibrary driver_library();

// Null if the library, or the function, is missing.
void* driver_function(const char* name);

}  // namespace warpgauge
