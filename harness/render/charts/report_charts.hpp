// The pictures of one report.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "render/charts/chart.hpp"
#include "report/summary.hpp"

namespace warpgauge {

// The cases of one operation, type and cache state. It points into the summary.
struct CaseGroup {
  std::string title;  // "sum f32 cold"
  std::vector<const CaseView*> cases;
  std::vector<const SummaryRow*> rows;  // by rising size
  bool is_by_shape = false;             // its matrices differ in width more than in size
};

// f32 first, and otherwise in the report's order.
std::vector<CaseGroup> groups_of(const Summary& summary);

enum class Plotted : std::uint8_t { bandwidth, time, speedup, limit };

constexpr auto names(Plotted /*tag*/) {
  return std::to_array<std::string_view>({"bandwidth", "time", "speedup", "limit"});
}

// One variant's best launch shapes in one report.
struct ChartLine {
  std::string name;
  const Summary* summary = nullptr;
  const CaseGroup* group = nullptr;
  std::string variant;
};

// A figure against size. Nothing when no case has it.
std::optional<Chart> size_chart(Plotted plotted, const std::string& subject,
                                const std::vector<ChartLine>& lines);

// With a line for each variant.
std::optional<Chart> size_chart(Plotted plotted, const Summary& summary, const CaseGroup& group);

// An HTML table of sizes by blocks for each variant that was tried with a block of a given size.
std::string heat_maps_html(const CaseGroup& group);

}  // namespace warpgauge
