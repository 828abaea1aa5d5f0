// What differs between the conditions of two sides, and what that means for a verdict.
#pragma once

#include <string>
#include <vector>

#include "compare/comparison.hpp"
#include "compare/side.hpp"

namespace warpgauge {

// A CPU shares its caches and its power with other programs, whose load outlasts a whole run.
inline constexpr Allowance cpu_load_allowance{.fraction = 0.1};

SideDescription describe_side(const Side& side);

// What one side does not record is no difference.
std::vector<EnvironmentDifference> environment_differences(const Side& base, const Side& next);

// Nothing unless something besides the driver differs.
std::optional<std::string> confounding_warning(
    const std::vector<EnvironmentDifference>& differences);

// Mixed, interrupted, throttled or disturbed measurements.
std::vector<std::string> side_warnings(const Side& side, std::string_view side_name);

struct StatedAllowance {
  Allowance allowance;
  std::string reason;  // empty when none applies
};

// For sides that were measured one after the other.
StatedAllowance allowance_between(const Side& base, const Side& next);

// What is left of that when the sides take turns on one device.
StatedAllowance allowance_in_turns(const Side& base, const Side& next);

// By their UUIDs.
bool are_same_gpus(const Side& base, const Side& next);

// A host's load outlasts a run, and hosts differ by 30% in what a call costs.
inline Allowance host_allowance(const DriverCost& cost, bool same_gpu) {
  return {.fraction = same_gpu ? cost.threshold / 4 : 0.2};
}

// Between this report's device and another of its model.
Allowance another_device_allowance(const Report& report);

// What a change of timer can add to a case's time; nothing if there is none.
Interval timer_difference_us(Timer base, Timer next, const CaseResult& result, double time_us);

}  // namespace warpgauge
