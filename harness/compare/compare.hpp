// Compares two sides.
#pragma once

#include "compare/comparison.hpp"
#include "compare/policy.hpp"
#include "compare/side.hpp"

namespace warpgauge {

struct CompareOptions {
  Policy policy;
  NameFilter filter;  // empty accepts every case
  bool strict = false;
  bool allow_missing = false;
  // The sides are two builds whose processes took turns, so whatever drifts reaches both alike.
  bool alternated = false;
  double false_alarm_rate = default_false_alarm_rate;
  std::vector<std::string> notices;  // about the files, for the verdict's warnings
};

Comparison compare(const Side& base, const Side& next, const CompareOptions& options);

// The first step of `compare`: the context, and each case's verdict without the findings and
// totals that `draw_conclusions` adds.
Comparison compare_cases(const Side& base, const Side& next, const CompareOptions& options);

// The part of a comparison that does not depend on its cases.
Comparison describe_context(const Side& base, const Side& next, const CompareOptions& options);

// Gives a case the outcome of a test on its times.
void apply_change(CaseComparison& compared, const Change& change);

}  // namespace warpgauge
