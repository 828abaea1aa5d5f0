// A team's rules for its gate: thresholds by case pattern, and mutes that expire.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "base/input/name_filter.hpp"
#include "stats/change.hpp"

namespace warpgauge {

inline constexpr double most_threshold_percent = 1000;

struct ThresholdRule {
  std::string pattern;
  NameFilter matches;
  double threshold = default_threshold;  // 0.02 is 2%
};

// Keeps a slowdown from failing the gate. It has no effect on a broken or a missing case.
struct Mute {
  std::string pattern;
  NameFilter matches;
  std::string reason;
  std::string until;  // the last day on which it holds, in UTC: "2026-01-31"
  bool expired = false;
};

struct Policy {
  double threshold = default_threshold;   // for cases that no rule matches
  std::vector<ThresholdRule> thresholds;  // the last match wins
  std::vector<Mute> mutes;
};

// Throws InputError with the file, the place and the cause, for an unknown key too. `today` is
// written as `Mute::until` is.
Policy load_policy(const std::filesystem::path& path, std::string_view today);

double threshold_for(const Policy& policy, std::string_view case_name);

// The first mute in force for this case, or null.
const Mute* mute_for(const Policy& policy, std::string_view case_name);

// Its reason and date; empty if there is none.
std::string mute_note(const Policy& policy, std::string_view case_name);

// A sentence for each expired mute, and for each pattern that matches none of the names.
std::vector<std::string> policy_warnings(const Policy& policy,
                                         const std::vector<std::string>& case_names);

}  // namespace warpgauge
