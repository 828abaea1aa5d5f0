// From a sweep of launch shapes to a GPU's entry in kernels/sum/tunings.inc or in
// kernels/common/row/tunings.inc. A report that is no such sweep is an InputError.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "common/row/tuning.hpp"
#include "report/report.hpp"
#include "sum/tuning.hpp"

namespace warpgauge::retune {

std::uint64_t architecture_of(const Report& sweep);

// Of the cold, tuned cases that fix their block and their items.
std::map<const CaseId*, double> swept_times(const Report& sweep);

// A cold sweep says nothing of `resident_eighths`, so that stays as it is.
SumTuning fit_tuning(const Report& sweep);

// The text of tunings.inc, with `row` in place of any for its architecture.
std::string tunings_text(std::vector<SumTuning> rows, const SumTuning& row);

// The same two for the row kernels.
RowTuning fit_row_tuning(const Report& sweep);
std::string tunings_text(std::vector<RowTuning> tunings, const RowTuning& tuning);

}  // namespace warpgauge::retune
