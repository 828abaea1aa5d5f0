// Other tools' case names say too little or too much to pair cases by. This mends them.
#pragma once

#include <string>
#include <vector>

#include "report/report.hpp"

namespace warpgauge {

// The case names of one file, or of one run of a history.
struct CaseNames {
  const Report* context = nullptr;
  std::vector<std::string*> names;
};

template <typename Case>
CaseNames names_of(const Report& context, std::vector<Case>& cases) {
  CaseNames names{&context};
  for (Case& each : cases) names.names.push_back(&each.name);
  return names;
}

// Google Benchmark names a case for how long it runs, if that is set in code and not by a flag.
std::string without_run_settings(const std::string& name);

// Names that differ only in such settings lose them. Each group is files that are taken together. A
// name that two programs of a group use gets its program in front, in all groups. NVBench files of
// one GPU each all get the first one's `Device=`.
void align_names(const std::vector<std::vector<CaseNames>>& groups);

// The option that marks an NVBench file with medians. Older ones have only means.
inline constexpr const char* has_medians = "has medians";

// So that a median is never compared with a mean.
bool has_only_means(const Report& report);
void use_means(Report& report);

}  // namespace warpgauge
