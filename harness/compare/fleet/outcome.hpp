// What a command concludes: a comparison for each new side, or one of two fleets.
#pragma once

#include <variant>

#include "compare/fleet/fleet.hpp"

namespace warpgauge {

using Outcome = std::variant<std::vector<Comparison>, FleetComparison>;

ExitCode exit_code_of(const Outcome& outcome);

// Each side is a report, or a directory of them.
struct ComparedFiles {
  std::string base;
  std::vector<std::string> others;
  std::optional<std::string> hosts;  // the list of those that a fleet should cover
};

Outcome compare_files(const ComparedFiles& files, CompareOptions options);

}  // namespace warpgauge
