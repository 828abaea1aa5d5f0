// Is a GPU bad? The one judge, for `health`, `doctor`, `show` and fleets. A GPU is held against
// others of its model, so it needs no baseline of its own.
#pragma once

#include <span>

#include "compare/compare.hpp"
#include "health/conditions.hpp"

namespace warpgauge {

struct SlowCase {
  std::string name;
  double time_us = 0;
  double usual_us = 0;  // of its peers
};

struct GpuHealth {
  std::string host;
  std::string uuid;
  std::string model;
  Health health = Health::ok;             // the worst of its checks
  std::string verdict;                    // a few words
  std::vector<HealthCheck> checks;        // the worst first
  std::optional<double> percent_of_peak;  // of its best large case
  // Its speed over theirs, in large cases or in the copy, whichever is the lower.
  std::optional<double> against_reference;
  std::optional<double> against_peers;
  std::vector<SlowCase> slow_cases;  // the furthest behind first
};

// A host with no report, or with too few.
struct ShortHost {
  std::string host;
  std::uint64_t gpus = 0;
  std::uint64_t usual_gpus = 0;  // 0 if it was expected by name
};

struct FleetHealth {
  ExitCode exit_code = ExitCode::fine;
  std::vector<GpuHealth> gpus;  // the worst first
  std::vector<ShortHost> short_hosts;
};

struct HealthOptions {
  std::span<const Report> references;
  std::vector<std::string> expected_hosts;
  CompareOptions judging;  // for the cases of a GPU against those of its peers
};

// The reports that are installed with warpgauge, one for each model that it knows.
std::vector<Report> installed_references();

// Reports of one GPU pool, and the last one gives its settings.
FleetHealth judge_health(const Side& reports, const HealthOptions& options);

ExitCode exit_code_of(Health health);

}  // namespace warpgauge
