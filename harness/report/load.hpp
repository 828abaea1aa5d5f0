// The one way in for reports.
#pragma once

#include <filesystem>

#include "report/report.hpp"

namespace warpgauge {

// Throws InputError with the file, the place and the cause.
Report load_report(const std::filesystem::path& path);

}  // namespace warpgauge
