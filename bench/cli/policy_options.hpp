// --threshold and --policy, for every command that gives a verdict.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "analyze/policy.hpp"
#include "cli/command.hpp"

namespace warpgauge {

struct PolicyOptions {
  std::optional<std::string> threshold;
  std::optional<std::string> file;
};

void add_policy_options(std::vector<Option>& options, PolicyOptions& target);

// --threshold replaces the file's general threshold; its rules for patterns still hold.
Policy read_policy(const PolicyOptions& options);

}  // namespace warpgauge
