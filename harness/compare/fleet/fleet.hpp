// Compares many GPUs, each with itself: did the fleet change, or only a few of them?
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "compare/compare.hpp"
#include "health/host_list.hpp"

namespace warpgauge {

struct FleetGpu {
  std::string host;
  std::string uuid;
  std::string model;
  bool in_base = false;
  bool in_new = false;
  // Of this GPU alone: a change that it shares with its model leaves it `undecided`.
  Verdict verdict = Verdict::undecided;
  ExitCode exit_code = ExitCode::fine;
  std::vector<Finding> findings;  // broken, slower, faster or missing
  std::map<Cause, std::string> obstacles;
  std::optional<double> mean_ratio;  // geometric, over all its cases
  // Its time over the model's median, in the cases where it is slower than its peers.
  std::optional<double> base_against_peers;
  std::optional<double> new_against_peers;
  std::vector<std::string> cases_behind;  // on the later side that has any, the furthest first
  std::vector<std::string> oddities;      // of its settings or its conditions
};

inline bool needs_a_look(const FleetGpu& gpu) {
  return gpu.exit_code != ExitCode::fine || !gpu.in_base || !gpu.in_new || !gpu.findings.empty() ||
         !gpu.oddities.empty() || gpu.base_against_peers || gpu.new_against_peers;
}

struct FleetComparison {
  Verdict verdict = Verdict::not_comparable;
  ExitCode exit_code = ExitCode::no_verdict;
  SideDescription base;
  SideDescription next;
  bool allow_missing = false;
  std::uint64_t paired_gpus = 0;
  std::string obstacle;            // why the fleet as a whole has no verdict, and what to do
  bool some_are_spared = false;    // a model is slower, but not all of its GPUs are
  std::vector<Comparison> models;  // what each model's paired GPUs have in common
  std::vector<FleetGpu> gpus;      // the most urgent first
  std::vector<MissingHost> missing_hosts;
};

bool has_several_gpus(const Side& side);

// Pairs reports by UUID, and those without one by host.
FleetComparison compare_fleet(const Side& base, const Side& next, const CompareOptions& options,
                              const std::vector<std::string>& expected_hosts = {});

}  // namespace warpgauge
