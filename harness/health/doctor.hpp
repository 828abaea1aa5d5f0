// Examines a machine, with one real measurement on each chosen device.
#pragma once

#include "base/errors.hpp"
#include "health/conditions.hpp"

namespace warpgauge {

struct Diagnosis {
  std::vector<HealthCheck> checks;
  ExitCode code = ExitCode::fine;
};

Diagnosis diagnose(const std::string& worker_path, const std::string& device,
                   const std::optional<std::string>& driver);

}  // namespace warpgauge
