// The view of one report that its renderers share.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "report/figures.hpp"
#include "report/report.hpp"

namespace warpgauge {

struct CaseView {
  const CaseResult* result = nullptr;
  std::optional<CaseFigures> figures;
};

// One problem, with the best launch shape of each variant.
struct SummaryRow {
  std::string op;  // with the axes that `size_text` leaves out
  std::string size_text;
  Type type = Type::f32;
  std::uint64_t size = 0;
  Cache cache = Cache::cold;
  // Both by variant. Of the shapes that tie, `best` is the one to pick.
  std::map<std::string, CaseView> best;
  std::map<std::string, std::vector<CaseView>> ties;
};

// Points into the report, which must outlive it.
struct Summary {
  const Report* report = nullptr;
  RunFigures run;
  std::optional<std::string> baseline;  // the variant that ratios are to, if it was chosen
  std::vector<CaseView> cases;          // in the report's order
  std::vector<std::string> variants;    // that have a time, in order of appearance
  std::vector<SummaryRow> rows;         // by cache, type and operation, then by rising size
  std::map<Status, std::uint64_t> counts;
};

// Where the report is a selection of cases, its ratios are still to those of the `whole`.
// Throws InputError for a baseline that has no time.
Summary summarize(const Report& report, const Report* whole = nullptr,
                  const std::optional<std::string>& baseline = {});

}  // namespace warpgauge
