// A whole run: its plan, its devices, its reports' names, and resuming it.
#pragma once

#include <optional>
#include <string>

#include "run/measured_run.hpp"

namespace warpgauge {

struct RunRequest {
  GivenOptions options;
  std::string worker;
  std::optional<std::string> python;
  std::optional<std::string> driver;  // a folder
  std::optional<std::string> out;     // may hold placeholders
  Present present;
};

ExitCode start_run(const RunRequest& request);
ExitCode resume_run(const RunRequest& request);

}  // namespace warpgauge
