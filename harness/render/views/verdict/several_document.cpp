// The table across drivers: one column for each side, against the first.
#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "base/mapped.hpp"
#include "base/text.hpp"
#include "compare/overall.hpp"
#include "render/formats/units.hpp"
#include "render/views/verdict/view.hpp"

namespace warpgauge {
namespace {

// Drivers make the best column titles, where they tell the sides apart.
std::vector<std::string> column_titles(std::span<const Comparison> comparisons) {
  std::set<std::string> drivers{"", comparisons.front().base.driver};
  const bool distinct = std::ranges::all_of(comparisons, [&](const Comparison& comparison) {
    return drivers.insert(comparison.next.driver).second;
  });
  return mapped(comparisons,
                [&](auto& each) { return distinct ? each.next.driver : each.next.label; });
}

// For each kernel: "+5.1% (12 slower)".
std::map<std::string, std::string> kernel_cells(const Comparison& comparison) {
  std::map<std::string, std::map<Verdict, std::size_t>> counts;
  for (const Finding& finding : comparison.findings) {
    if (finding.verdict == Verdict::not_comparable) continue;
    counts[finding.kernel][finding.verdict] += finding.cases.size();
  }
  std::map<std::string, std::string> cells;
  for (const KernelMean& kernel : comparison.kernel_means)
    cells[kernel.kernel] = format_change(kernel.ratio);
  for (const auto& [kernel, by_verdict] : counts) {
    std::vector<std::string> parts;
    for (const auto& [verdict, count] : by_verdict)
      parts.push_back(fmt::format("{} {}", count, name_of(verdict)));
    std::string& cell = cells[kernel];
    cell += fmt::format("{}({})", cell.empty() ? "" : " ", join(parts, ", "));
  }
  return cells;
}

Section across_section(std::span<const Comparison> comparisons,
                       const std::vector<std::string>& titles) {
  Section section{"Time against the base, as geometric means", "", {{{"kernel"}}}};
  std::vector<std::string> totals{"all"};
  std::map<std::string, std::vector<std::string>> rows;
  for (std::size_t column = 0; column < comparisons.size(); ++column) {
    const Comparison& comparison = comparisons[column];
    section.table.columns.push_back({titles[column]});
    totals.push_back(comparison.mean_ratio ? format_change(*comparison.mean_ratio) : "-");
    for (const auto& [kernel, cell] : kernel_cells(comparison)) {
      std::vector<std::string>& row =
          rows.try_emplace(kernel, comparisons.size() + 1, "-").first->second;
      row.front() = kernel;
      row[column + 1] = cell;
    }
  }
  section.table.rows.push_back(totals);
  for (auto& [kernel, row] : rows) section.table.rows.push_back(std::move(row));
  return section;
}

std::string several_headline(std::span<const Comparison> comparisons,
                             const std::vector<std::string>& titles) {
  const Verdict verdict = overall_verdict(comparisons);
  if (overall_exit_code(comparisons) == ExitCode::fine) {
    return std::string(
        trim(fmt::format("No regression found in {} against the base. {}",
                         count_of(comparisons.size(), "side"), ruled_out_sentence(comparisons))));
  }
  std::vector<std::string> culprits;
  for (std::size_t index = 0; index < comparisons.size(); ++index) {
    if (comparisons[index].verdict == verdict) culprits.push_back(titles[index]);
  }
  const char* word = "No verdict";
  if (verdict == Verdict::broken) word = "Broken";
  if (verdict == Verdict::slower) word = "Slower";
  const std::string headline = fmt::format("{}: {}.", word, join_some(culprits, 4));
  const Comparison& first = *std::ranges::find(comparisons, verdict, &Comparison::verdict);
  if (first.exit_code != ExitCode::no_verdict) return headline;
  return headline + " " + capitalized(first.obstacles.begin()->second) + ".";
}

}  // namespace

Document several_document(std::span<const Comparison> comparisons) {
  const std::vector<std::string> titles = column_titles(comparisons);
  Document document{several_headline(comparisons, titles),
                    {"Base: " + side_line(comparisons.front().base)},
                    {},
                    {across_section(comparisons, titles)}};
  document.outcome = overall_exit_code(comparisons);
  for (std::size_t index = 0; index < comparisons.size(); ++index) {
    const Comparison& comparison = comparisons[index];
    document.summary.push_back(side_line(comparison.next) + ": " + compare_headline(comparison));
    append_comparison(document, titles[index], comparison, /*with_means=*/false);
  }
  return document;
}

}  // namespace warpgauge
