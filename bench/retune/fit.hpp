// From a sweep of launch shapes to a GPU's entry in kernels/sum/tunings.inc or in
// kernels/common/row/tunings.inc. A report that is no such sweep is an InputError.
#pragma once

#include <algorithm>
#include <string>
#include <utility>
#include <vector>

#include "common/row/tuning.hpp"
#include "report/report.hpp"
#include "sum/tuning.hpp"

namespace warpgauge::retune {

std::uint64_t architecture_of(const Report& sweep);

// Of the cold, tuned cases that fix their block and their items.
std::vector<std::pair<const CaseId*, double>> swept_times(const Report& sweep);

// Replaces any entry for the same architecture, and keeps the table in their order.
template <typename Tuning>
void put_entry(std::vector<Tuning>& table, const Tuning& entry) {
  std::erase_if(table, [&](const Tuning& old) { return old.architecture == entry.architecture; });
  table.push_back(entry);
  std::ranges::sort(table, {}, &Tuning::architecture);
}

// A cold sweep says nothing of `resident_eighths`, so that stays as it is.
SumTuning fit_tuning(const Report& sweep);

// The text of tunings.inc, with `row` in place of any for its architecture.
std::string tunings_text(std::vector<SumTuning> rows, const SumTuning& row);

// The same two for the row kernels.
RowTuning fit_row_tuning(const Report& sweep);
std::string tunings_text(std::vector<RowTuning> tunings, const RowTuning& tuning);

}  // namespace warpgauge::retune
