// Matches the cases of two sides by name, and judges those that need no statistics.
#pragma once

#include <string>
#include <vector>

#include "compare/comparison.hpp"
#include "compare/policy.hpp"
#include "compare/side.hpp"

namespace warpgauge {

struct PairedCases {
  // In the base's order, then the new ones. Those with a time on both sides await their verdict.
  std::vector<CaseComparison> cases;
  std::vector<Observations> times;       // one for each case; a side without a time is empty
  std::vector<Observations> host_times;  // likewise, to queue a launch
  std::vector<std::string> all_names;    // before the filter
  std::uint64_t not_run_cases = 0;
};

inline bool has_both_sides(const Observations& times) {
  return !times.base_us.empty() && !times.new_us.empty();
}

inline bool has_both_times(const CaseComparison& compared) {
  return compared.base_us && compared.new_us;
}

// An empty filter accepts every case.
PairedCases pair_cases(const Side& base, const Side& next, const Policy& policy,
                       const NameFilter& filter, bool alternated = false);

// About a filter that matches nothing, and about the policy's rules.
std::vector<std::string> selection_warnings(const PairedCases& paired, const Policy& policy);

}  // namespace warpgauge
