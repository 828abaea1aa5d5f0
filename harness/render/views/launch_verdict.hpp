// What `check` prints.
#pragma once

#include <string>

#include "launch/launch_rules.hpp"

namespace warpgauge {

std::string launch_verdict_text(Capability capability, const LaunchVerdict& verdict);
std::string launch_verdict_json(Capability capability, const Launch& launch,
                                const LaunchVerdict& verdict);

}  // namespace warpgauge
