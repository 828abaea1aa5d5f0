// Judges a report against the history of its GPU model.
#pragma once

#include <string>

#include "analyze/compare.hpp"
#include "report/history_store.hpp"

namespace warpgauge {

// With fewer runs than this, only a failure or a gross slowdown gives a verdict.
inline constexpr std::size_t least_history_runs = 5;

// The baseline is the median of this many runs, and the noise comes from the larger number.
inline constexpr std::size_t baseline_runs = 20;
inline constexpr std::size_t noise_runs = 60;

struct HistoryLabels {
  std::string history;
  std::string report;
};

Comparison check_against_history(const History& history, const Report& report,
                                 const CompareOptions& options, const HistoryLabels& labels);

}  // namespace warpgauge
