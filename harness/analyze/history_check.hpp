// Judges a report against the history of its GPU model.
#pragma once

#include <string>

#include "analyze/compare.hpp"
#include "report/history_store.hpp"

namespace warpgauge {

struct HistoryLabels {
  std::string history;
  std::string report;
};

Comparison check_against_history(const History& history, const Report& report,
                                 const CompareOptions& options, const HistoryLabels& labels);

}  // namespace warpgauge
