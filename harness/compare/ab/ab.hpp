// `ab`: two builds take turns on one device, and a suspect is measured again before it is
// blamed.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "compare/compare.hpp"
#include "plan/options.hpp"

namespace warpgauge {

enum class Arm : std::uint8_t { base, next };

inline constexpr std::uint64_t least_ab_rounds = 3;

struct AbTurn {
  Arm arm = Arm::base;
  std::uint64_t round = 0;
  std::vector<std::string> only;  // sorted case names; empty for the build's whole sweep
};

struct AbPlan {
  std::string base_label;
  std::string new_label;
  bool of_drivers = false;  // their sign-off needs every suspect settled, and a gate only one
  std::uint64_t rounds = 5;
  std::uint64_t seed = 0;
  double budget_seconds = 0;
  // Measures one round in a fresh process. False if the budget cut it short.
  std::function<bool(const AbTurn&)> measure;
  // All that a build has measured so far.
  std::function<const Report&(Arm)> report;
  std::function<double()> elapsed_seconds;
};

struct AbResult {
  Comparison comparison;
  Report base;  // without the suspects' extra rounds
  Report next;
};

AbResult run_ab(const AbPlan& plan, CompareOptions options);

struct Contender {
  std::string worker;                 // empty for the built-in one
  std::optional<std::string> driver;  // a folder, in place of the installed driver
  std::optional<std::string> python;  // for a .py file
};

// The same with two workers, on the device that the options choose.
AbResult measure_builds(const Contender& base_side, const Contender& new_side,
                        const RunOptions& options, double budget_seconds,
                        const CompareOptions& compare_options);

}  // namespace warpgauge
