// A cost that every launch pays. It shows most in the shortest cases, and is one finding.
#pragma once

#include "compare/comparison.hpp"

namespace warpgauge {

// The test of the shortest cases together gets this share of the false alarms.
inline constexpr double short_cases_share = 0.1;

// Where they are slower as one, so are the undecided ones that are past their threshold. `times`
// has one entry for each case.
void judge_short_cases(std::span<CaseComparison* const> cases, std::span<const Observations> times,
                       double rate);

// The slower cases that one constant cost accounts for, if they belong to several kernels.
struct ConstantSlowdown {
  double time_us = 0;
  std::vector<std::size_t> cases;
};
ConstantSlowdown constant_slowdown(const std::vector<CaseComparison>& cases);

}  // namespace warpgauge
