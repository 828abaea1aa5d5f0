// The launch rules, applied to every pass of a plan.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "launch/launch_rules.hpp"
#include "report/report.hpp"
#include "warpgauge/kernel.hpp"

namespace warpgauge {

struct LaunchCheck {
  std::string refusal;  // empty when every pass is legal
  std::vector<PassDescription> passes;
};

// A pass with what is known about its kernel, such as its registers.
struct LoadedPass {
  Launch launch;
  std::string code;  // as in PassDescription
};

LaunchCheck check_passes(const DeviceLimits& limits, const std::vector<Pass>& passes,
                         const std::function<LoadedPass(const Pass&)>& load);

}  // namespace warpgauge
