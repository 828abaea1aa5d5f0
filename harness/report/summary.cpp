#include "report/summary.hpp"

#include <algorithm>
#include <tuple>
#include "base/errors.hpp"
#include "base/input/numbers.hpp"
#include "stats/change.hpp"

namespace warpgauge {
namespace {

using ProblemKey = std::tuple<Cache, Type, std::string, Axes, std::uint64_t>;

ProblemKey problem_key(const CaseId& id) { return {id.cache, id.type, id.op, id.axes, id.size}; }

// A process's offset is largely shared by its cases, so ratios are taken within a round.
std::vector<double> speedups_within_rounds(const CaseResult& peer, const CaseResult& result,
                                           const TimerGrid& grid) {
  const std::vector<double> peer_us = round_medians_us(peer, grid);
  const std::vector<double> own_us = round_medians_us(result, grid);
  std::vector<double> ratios;
  for (const RoundSamples& round : result.rounds) {
    const auto same = std::ranges::find(peer.rounds, round.round, &RoundSamples::round);
    if (same == peer.rounds.end()) continue;
    ratios.push_back(peer_us[same - peer.rounds.begin()] / own_us[&round - result.rounds.data()]);
  }
  return ratios;
}

// Those whose interval comes within the threshold of the fastest one's time.
void keep_ties(std::vector<CaseView>& shapes) {
  const auto time_us = [](const CaseView& view) { return view.figures->median_us; };
  const double least_us = time_us(std::ranges::min(shapes, {}, time_us));
  std::erase_if(shapes, [&](const CaseView& view) {
    const std::optional<Interval>& range = view.figures->interval_us;
    return (range ? range->low : time_us(view)) > (1 + default_threshold) * least_us;
  });
}

// Times play no part, so noise changes the choice only where it changes the ties: the variant's own
// shape, then the block nearest 256, then the smaller.
auto order_of_choice(const CaseView& view) {
  const CaseId& id = *view.result->id;
  const double distance =
      id.block == automatic ? -1 : std::abs(std::log2(static_cast<double>(id.block) / 256));
  return std::tuple(distance, id.block, id.grid, id.items);
}

// Empty if none has a time.
std::string fastest_baseline(const Report& report, const SummaryRow& row) {
  std::vector<std::string> timed = report.baselines;
  std::erase_if(timed, [&](const std::string& variant) { return !row.best.contains(variant); });
  if (timed.empty()) return "";
  return std::ranges::min(timed, {},
                          [&](auto& variant) { return row.best.at(variant).figures->median_us; });
}

Summary without_ratios(const Report& report) {
  Summary summary{.report = &report, .run = run_figures(report)};
  std::map<ProblemKey, SummaryRow> rows;
  for (const CaseResult& result : report.cases) {
    ++summary.counts[result.status];
    const CaseView& view = summary.cases.emplace_back(
        CaseView{&result, case_figures(result, report.device, summary.run)});
    if (!view.figures || !result.id) continue;
    const CaseId& id = *result.id;
    if (std::ranges::count(summary.variants, id.variant) == 0)
      summary.variants.push_back(id.variant);
    rows.try_emplace(problem_key(id),
                     SummaryRow{operation_text(id), size_text(id), id.type, id.size, id.cache})
        .first->second.ties[id.variant]
        .push_back(view);
  }
  for (auto& [key, row] : rows) {
    for (auto& [variant, shapes] : row.ties) {
      keep_ties(shapes);
      row.best[variant] = std::ranges::min(shapes, {}, order_of_choice);
    }
    summary.rows.push_back(std::move(row));
  }
  return summary;
}

}  // namespace

Summary summarize(const Report& report, const Report* whole,
                  const std::optional<std::string>& baseline) {
  Summary summary = without_ratios(report);
  const Summary all = whole != nullptr ? without_ratios(*whole) : summary;
  if (baseline) {
    if (all.variants.empty())
      throw InputError("--baseline: no case of this report is a variant's.");
    summary.baseline = all.variants[parse_choice(*baseline, "--baseline", all.variants)];
  }
  std::map<ProblemKey, const SummaryRow*> problems;
  for (const SummaryRow& row : all.rows)
    problems[problem_key(*row.best.begin()->second.result->id)] = &row;
  const auto add_ratios = [&](CaseView& view) {
    if (!view.figures || !view.result->id) return;
    const SummaryRow& row = *problems.at(problem_key(*view.result->id));
    const auto ratios_to = [&](const std::string& variant) -> std::vector<double> {
      if (!row.best.contains(variant)) return {};
      return speedups_within_rounds(*row.best.at(variant).result, *view.result, summary.run.grid);
    };
    const std::string cub = fastest_baseline(report, row);
    const std::vector<double> ratios = ratios_to(summary.baseline.value_or(cub));
    view.figures->speedup = typical(ratios);
    view.figures->speedup_interval = median_interval(ratios);
    view.figures->speedup_over_cub = baseline ? typical(ratios_to(cub)) : typical(ratios);
  };
  std::ranges::for_each(summary.cases, add_ratios);
  for (SummaryRow& row : summary.rows) {
    for (auto& [variant, view] : row.best) add_ratios(view);
  }
  return summary;
}

}  // namespace warpgauge
