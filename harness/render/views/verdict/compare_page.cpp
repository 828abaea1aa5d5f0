#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <map>

#include "base/text.hpp"
#include "render/charts/interval_plot.hpp"
#include "render/formats/html.hpp"
#include "render/formats/units.hpp"
#include "render/views/verdict/view.hpp"

namespace warpgauge {
namespace {

// The slowdowns, then the speed-ups, then the rest; within each, the largest first.
std::pair<int, double> prominence(const CaseComparison* entry) {
  int rank = 2;
  if (entry->change->verdict == Verdict::slower) rank = 0;
  if (entry->change->verdict == Verdict::faster) rank = 1;
  return {rank, -std::abs(std::log(entry->change->ratio))};
}

Section largest_changes_section(const Comparison& comparison) {
  constexpr std::size_t most_rows = 15;
  constexpr int most_of_a_kernel = 5;
  std::vector<const CaseComparison*> entries;
  for (const CaseComparison& entry : comparison.cases) {
    if (entry.change) entries.push_back(&entry);
  }
  if (entries.empty()) return {};
  std::ranges::stable_sort(entries, {}, prominence);
  std::vector<IntervalRow> rows;
  std::map<std::string, int> taken;
  for (const CaseComparison* entry : entries) {
    if (rows.size() == most_rows) break;
    if (entry->id && ++taken[kernel_of(*entry)] > most_of_a_kernel) continue;
    rows.push_back(change_row(entry->name, *entry->change, entry->threshold));
  }
  return {
      "Largest changes",
      "New time against base time, with its 95% interval. Dashes mark each case's own threshold.",
      {},
      ratio_plot(rows)};
}

using RowsBySize = std::map<std::uint64_t, std::vector<std::pair<Verdict, IntervalRow>>>;

Chart kernel_chart(const std::string& kernel, const RowsBySize& sizes) {
  double threshold = 0;
  for (const auto& [size, rows] : sizes) {
    for (const auto& [verdict, row] : rows) threshold = std::max(threshold, row.threshold.value());
  }
  // The ones that matter are drawn last, on top.
  constexpr std::array verdicts{Verdict::same, Verdict::undecided, Verdict::faster,
                                Verdict::slower};
  Chart chart{.title = kernel, .y_guides = {{1 / (1 + threshold)}, {1 + threshold}}};
  Interval places = empty_range();
  Interval ratios{1 / (1 + threshold), 1 + threshold};
  for (const Verdict verdict : verdicts) {
    ChartSeries series{std::string(name_of(verdict)), verdict_pen(verdict), Drawn::markers};
    for (const auto& [size, rows] : sizes) {
      for (std::size_t index = 0; index < rows.size(); ++index) {
        const auto& [own_verdict, row] = rows[index];
        if (own_verdict != verdict) continue;
        // Cases of one size fan out, so that each can be seen.
        const double along = (static_cast<double>(index) + 0.5) / static_cast<double>(rows.size());
        const double x = static_cast<double>(size) * std::exp2(0.9 * (along - 0.5));
        series.points.push_back({x, row.value, row.interval, row.label + ", " + row.text});
        widen(places, x);
        widen(ratios, row.interval.value_or(ratios).low);
        widen(ratios, row.interval.value_or(ratios).high);
      }
    }
    chart.series.push_back(std::move(series));
  }
  chart.x = size_axis(places);
  chart.y = ratio_axis(ratios);
  return chart;
}

Section kernels_section(const Comparison& comparison) {
  struct Kernel {
    RowsBySize sizes;
    bool changed = false;
  };
  std::map<std::string, Kernel> kernels;
  for (const CaseComparison& entry : comparison.cases) {
    if (!entry.id || !entry.change) continue;
    const Verdict verdict = entry.change->verdict;
    Kernel& kernel = kernels[kernel_of(entry)];
    kernel.sizes[entry.id->size].emplace_back(
        verdict, change_row(entry.name, *entry.change, entry.threshold));
    kernel.changed = kernel.changed || verdict == Verdict::slower || verdict == Verdict::faster;
  }
  std::vector<Choice> choices;
  for (const bool changed : {true, false}) {
    std::string charts;
    std::uint64_t count = 0;
    for (const auto& [name, kernel] : kernels) {
      if (kernel.changed != changed) continue;
      charts += chart_svg(kernel_chart(name, kernel.sizes));
      ++count;
    }
    if (count == 0) continue;
    choices.push_back(
        {count_of(count, "kernel") + (changed ? " with a change" : " with no change found"),
         html_grid(charts)});
  }
  if (choices.empty()) return {};
  return {
      "Ratios by size",
      "Every type and block of a kernel. Higher is slower, and dashes mark its largest threshold.",
      {},
      html_chooser("Show", choices)};
}

std::string note_on(const CaseComparison& entry) {
  std::vector<std::string> notes;
  if (!entry.reason.empty()) notes.push_back(entry.reason);
  if (!entry.muted.empty()) notes.push_back("muted: " + entry.muted);
  if (entry.bits_changed) notes.emplace_back("result bits changed");
  if (!entry.lost_stability.empty()) notes.push_back(entry.lost_stability);
  return join(notes, "; ");
}

}  // namespace

std::vector<Section> compare_pictures(const Comparison& comparison) {
  return {largest_changes_section(comparison), kernels_section(comparison)};
}

Section every_case(const Comparison& comparison) {
  Table table{{{"case"},
               {"verdict"},
               {"base", Align::right},
               {"new", Align::right},
               {"change", Align::right},
               {"interval", Align::right},
               {"could detect", Align::right},
               {"note"}}};
  for (const CaseComparison& entry : comparison.cases) {
    const std::optional<Change>& change = entry.change;
    table.rows.push_back({entry.name, std::string(name_of(entry.verdict)),
                          entry.base_us ? format_time(*entry.base_us) : "",
                          entry.new_us ? format_time(*entry.new_us) : "",
                          change ? format_change(change->ratio) : "",
                          change ? format_change(change->interval) : "",
                          change ? format_percent(change->detectable) : "", note_on(entry)});
  }
  table.interactive = true;
  return {"Every case", "", table};
}

}  // namespace warpgauge
