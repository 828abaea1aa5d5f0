#include "cli/policy_options.hpp"

#include "core/numbers.hpp"
#include "core/timestamp.hpp"

namespace warpgauge {

void add_policy_options(std::vector<Option>& options, PolicyOptions& target) {
  options.push_back({"--threshold", "PERCENT", "The smallest change that matters (default: 2)",
                     &target.threshold});
  options.push_back({"--policy", "FILE", "Thresholds by case pattern, and mutes", &target.file});
}

Policy read_policy(const PolicyOptions& options) {
  Policy policy = options.file ? load_policy(*options.file, day_of(utc_timestamp_now())) : Policy{};
  if (options.threshold) {
    std::string_view percent = *options.threshold;
    if (percent.ends_with('%')) percent.remove_suffix(1);
    policy.threshold = parse_real(percent, "--threshold", 0, most_threshold_percent) / 100;
  }
  return policy;
}

}  // namespace warpgauge
