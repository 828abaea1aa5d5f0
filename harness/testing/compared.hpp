// Comparisons of made-up reports, in one line.
#pragma once

#include <string>
#include <vector>

#include "compare/compare.hpp"
#include "testing/made_up_report.hpp"

namespace warpgauge::testing {

// Five rounds that spread by about 0.1% around the time.
inline CaseResult steady_case(const std::string& name, double time_us) {
  return made_up_case(
      name, {time_us, time_us * 1.001, time_us * 0.999, time_us * 1.0005, time_us * 0.9995});
}

inline Comparison compared(const Report& base, const Report& next,
                           const CompareOptions& options = {}) {
  return compare({"base.json", {&base}}, {"new.json", {&next}}, options);
}

inline Comparison compared(std::vector<CaseResult> base, std::vector<CaseResult> next,
                           const CompareOptions& options = {}) {
  return compared(made_up_report(std::move(base)), made_up_report(std::move(next)), options);
}

}  // namespace warpgauge::testing
