#include "compare/policy.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/input/timestamp.hpp"
#include "base/json/codec.hpp"
#include "base/json/file.hpp"
#include "plan/driver_costs.hpp"

namespace warpgauge {
namespace {

constexpr std::uint64_t policy_version = 1;

// A misspelt key would otherwise switch a rule off without a word.
void require_known_keys(const Json& object, const std::vector<std::string>& keys) {
  codec::expect(object.is_object(), "an object");
  for (const auto& [key, value] : object.items()) {
    if (std::ranges::find(keys, key) != keys.end()) continue;
    throw FieldError(
        fmt::format("unknown key '{}'. The keys here are {}.", printable(key), join(keys, ", ")));
  }
}

double threshold_field(const Json& object, const char* key) {
  const auto percent = decode_field<double>(object, key);
  if (percent >= 0 && percent <= most_threshold_percent) return percent / 100;
  throw FieldError(fmt::format("expected a percentage from 0 to {}", most_threshold_percent), key);
}

std::string text_field(const Json& object, const char* key) {
  auto text = decode_field<std::string>(object, key);
  if (trim(text).empty()) throw FieldError("is empty", key);
  return text;
}

ThresholdRule read_rule(const Json& json) {
  require_known_keys(json, {"cases", "percent"});
  const std::string pattern = text_field(json, "cases");
  return {pattern, filter_field(json, "cases"), threshold_field(json, "percent")};
}

Mute read_mute(const Json& json, std::string_view today) {
  require_known_keys(json, {"cases", "reason", "until"});
  const std::string pattern = text_field(json, "cases");
  const std::string until = text_field(json, "until");
  const std::string midnight = until + "T00:00:00Z";
  if (utc_timestamp(midnight) != midnight) {
    throw FieldError(fmt::format("'{}' is not a date such as 2026-01-31", printable(until)),
                     "until");
  }
  return {pattern, filter_field(json, "cases"), text_field(json, "reason"), until, until < today};
}

}  // namespace

Policy load_policy(const std::filesystem::path& path, std::string_view today) {
  Policy policy;
  read_json_file(path, [&](const Json& json) {
    require_readable_version(json, policy_version);
    require_known_keys(json, {"format_version", "threshold_percent", "thresholds", "mutes"});
    if (json.contains("threshold_percent")) {
      policy.threshold = threshold_field(json, "threshold_percent");
    }
    for_each_in(json, "thresholds",
                [&](const Json& entry) { policy.thresholds.push_back(read_rule(entry)); });
    for_each_in(json, "mutes",
                [&](const Json& entry) { policy.mutes.push_back(read_mute(entry, today)); });
  });
  return policy;
}

double threshold_for(const Policy& policy, std::string_view case_name) {
  const auto rule =
      std::find_if(policy.thresholds.rbegin(), policy.thresholds.rend(),
                   [&](const ThresholdRule& each) { return each.matches(case_name); });
  if (rule != policy.thresholds.rend()) return rule->threshold;
  const DriverCost* const cost = driver_cost_named(case_name);
  return std::max(policy.threshold, cost != nullptr ? cost->threshold : 0);
}

const Mute* mute_for(const Policy& policy, std::string_view case_name) {
  const auto mute = std::ranges::find_if(
      policy.mutes, [&](const Mute& each) { return !each.expired && each.matches(case_name); });
  return mute == policy.mutes.end() ? nullptr : &*mute;
}

std::vector<std::string> policy_warnings(const Policy& policy,
                                         const std::vector<std::string>& case_names) {
  std::vector<std::string> warnings;
  const auto require_match = [&](const char* kind, const auto& entry) {
    if (std::ranges::any_of(case_names, std::cref(entry.matches))) return;
    warnings.push_back(
        fmt::format("The policy's {} for '{}' matches no case.", kind, entry.pattern));
  };
  for (const ThresholdRule& rule : policy.thresholds) require_match("threshold", rule);
  for (const Mute& mute : policy.mutes) {
    require_match("mute", mute);
    if (!mute.expired) continue;
    warnings.push_back(fmt::format("The policy's mute for '{}' ({}) expired after {}.",
                                   mute.pattern, mute.reason, mute.until));
  }
  return warnings;
}

std::string mute_note(const Policy& policy, std::string_view case_name) {
  const Mute* const mute = mute_for(policy, case_name);
  return mute == nullptr ? "" : fmt::format("{} (until {})", mute->reason, mute->until);
}

}  // namespace warpgauge
