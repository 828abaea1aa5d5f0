// Judges what the launches so far have left in a workspace.
#pragma once

#include <cstdint>
#include <string>

#include "core/reference.hpp"
#include "measure/workspace.hpp"

namespace warpgauge {

struct Validation {
  std::string failure;        // empty when all is right
  bool wrote_astray = false;  // so memory outside the workspace may be damaged too
  double error = 0;
  double bound = 0;
  std::uint64_t hash = 0;
  bool same_every_launch = true;
};

Validation validate(Device& device, const Workspace& workspace, const Workload& workload,
                    Standard& standard, std::uint64_t depth);

}  // namespace warpgauge
