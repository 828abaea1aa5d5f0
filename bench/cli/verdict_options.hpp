// What the commands that judge share: how strictly to judge, and where the verdict goes.
#pragma once

#include "cli/command.hpp"
#include "cli/output.hpp"
#include "compare/fleet/outcome.hpp"

namespace warpgauge {

struct PolicyOptions {
  std::optional<std::string> threshold;
  std::optional<std::string> file;
};

void add_policy_options(std::vector<Option>& options, PolicyOptions& target);

// --threshold replaces the file's general threshold; its rules for patterns still hold.
Policy read_policy(const PolicyOptions& options);

struct VerdictOptions {
  PolicyOptions policy;
  bool strict = false;
  bool allow_missing = false;
  Output output;
  std::string out_dir;
};

void add_verdict_options(std::vector<Option>& options, VerdictOptions& target);

// A command that is stopped must not leave an earlier verdict to be taken for its own.
void remove_earlier_verdict(const std::filesystem::path& path);

// Before any work is done, this also finds an unwritable output, and clears --out-dir of verdicts.
CompareOptions read_verdict_options(const VerdictOptions& options);

ExitCode write_verdict(const VerdictOptions& options, const Outcome& outcome);

}  // namespace warpgauge
