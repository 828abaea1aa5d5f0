// A case whose launches are legal: validate, time, and validate again.
#pragma once

#include <string>

#include "worker/measure_case.hpp"

namespace warpgauge {

struct Trial {
  Device& device;
  const Kernel& kernel;
  const Operation& operation;
  const Problem& problem;
  const Plan& plan;
  const MeasureSettings& settings;
  References& references;
  CaseResult& result;
};

struct TrialFailure {
  std::string reason;
  bool wrote_astray = false;  // so memory outside the case's buffers may be damaged too
};

// Fills in the result, or throws TrialFailure or DeviceFault.
void run_trial(const Trial& trial);

}  // namespace warpgauge
