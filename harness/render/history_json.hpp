#pragma once

#include <string>

#include "analyze/trends.hpp"

namespace warpgauge {

// Each series with its runs and events. docs/history.md describes the fields.
std::string history_json(const Trends& trends);

}  // namespace warpgauge
