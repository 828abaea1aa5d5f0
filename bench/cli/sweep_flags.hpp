// The options that choose and measure a sweep, for every command that takes one.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "cli/command.hpp"
#include "core/sweep.hpp"
#include "supervise/worker.hpp"

namespace warpgauge {

class SweepFlags {
 public:
  // These point into this object. A command may leave some out.
  std::vector<Option> options();

  // What the user set, by a flag or in the --sweep file; a flag wins. A switch is "true".
  [[nodiscard]] OptionTexts given() const;

  // The same on top of the preset, with `device` and every other option filled in.
  [[nodiscard]] OptionTexts resolve(const std::string& default_preset = "default") const;

  // The --sweep file, or an empty name.
  [[nodiscard]] std::string file() const { return sweep_file_.value_or(""); }

 private:
  std::map<std::string, std::optional<std::string>> texts_;
  std::optional<std::string> sweep_file_;
  bool jit_ = false;
  bool anonymize_ = false;
};

Option worker_option(std::string* path);

// The cases of resolved options, with any warnings printed. Throws Error when there is none.
std::vector<CaseId> plan_cases(const Worker& worker, const OptionTexts& options);

}  // namespace warpgauge
