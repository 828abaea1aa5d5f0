// A driver is a kernel module and a user-mode library, whose versions can differ.
#pragma once

#include "report/report.hpp"

namespace warpgauge {

// Older reports, and a library whose file's name has no version, give only the kernel module's
// version. Where their CUDA level is newer than that module's, another library ran, and its name
// becomes "580.178.04 (CUDA 13.2 library)".
void name_the_library(Software& software);

// `driver`, as the report's writer had it.
const std::string& driver_as_written(const Software& software);

}  // namespace warpgauge
