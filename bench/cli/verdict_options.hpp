// What `compare` and `ab` share: how strictly to judge, and where the verdict goes.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "analyze/compare.hpp"
#include "analyze/fleet.hpp"
#include "cli/policy_options.hpp"

namespace warpgauge {

struct VerdictOptions {
  PolicyOptions policy;
  bool strict = false;
  bool allow_missing = false;
  std::string format = "text";
  std::string out;
  std::string out_dir;
};

void add_verdict_options(std::vector<Option>& options, VerdictOptions& target);

// Also finds an unwritable output, before any work is done.
CompareOptions read_verdict_options(const VerdictOptions& options);

// One comparison, or several against the same base.
ExitCode write_verdict(const VerdictOptions& options, std::span<const Comparison> comparisons);

ExitCode write_verdict(const VerdictOptions& options, const FleetComparison& fleet);

}  // namespace warpgauge
