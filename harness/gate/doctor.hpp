// Examines a machine, with one real measurement on each chosen device.
#pragma once

#include "analyze/health/conditions.hpp"
#include "base/errors.hpp"

namespace warpgauge::inline gate {

struct Diagnosis {
  std::vector<HealthCheck> checks;
  ExitCode code = ExitCode::fine;
};

Diagnosis diagnose(const std::string& worker_path, const std::string& device,
                   const std::optional<std::string>& driver);

}  // namespace warpgauge::inline gate
