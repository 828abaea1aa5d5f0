// The pictures of one report.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "analyze/summary.hpp"
#include "render/chart.hpp"

namespace warpgauge {

// The cases of one operation, type and cache state. It points into the summary.
struct Sweep {
  std::string title;  // "sum f32 cold"
  std::vector<const CaseView*> cases;
  std::vector<const SummaryRow*> rows;  // by rising size
};

// f32 first, and otherwise in the report's order.
std::vector<Sweep> sweeps_of(const Summary& summary);

// Each variant's best launch shape against size. Nothing when no case has the figure.
std::optional<Chart> bandwidth_chart(const Summary& summary, const Sweep& sweep);
std::optional<Chart> limit_chart(const Summary& summary, const Sweep& sweep);

}  // namespace warpgauge
