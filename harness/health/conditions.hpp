// What makes a machine's numbers less trustworthy, and what to do about it.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "report/report.hpp"

namespace warpgauge {

// In rising order of urgency. `unknown` lacks evidence, `bad` is a GPU that should not be used as
// it is, and `problem` one that gives wrong results or none.
enum class Health : std::uint8_t { ok, warning, unknown, bad, problem };

constexpr auto names(Health /*tag*/) {
  return std::to_array<std::string_view>({"ok", "warning", "unknown", "bad", "problem"});
}

struct HealthCheck {
  std::string topic;
  Health health = Health::ok;
  std::string text;
  std::string brief;  // a few words, unless it is ok
};

// Null for a variable that is not set, as getenv gives.
using Environment = std::function<const char*(const char*)>;

// How the worker was built and what it could see.
std::vector<HealthCheck> check_setup(const Report& report);

// Other processes, throttling and gating, from a report of any sweep.
std::vector<HealthCheck> check_conditions(const Report& report);

HealthCheck check_environment(const Environment& environment);

}  // namespace warpgauge
