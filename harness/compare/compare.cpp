#include "compare/compare.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <boost/range/algorithm_ext/push_back.hpp>

#include "base/text.hpp"
#include "compare/constant_slowdown.hpp"
#include "compare/environment.hpp"
#include "compare/findings.hpp"
#include "compare/overall.hpp"
#include "compare/pairing.hpp"
#include "compare/round_overheads.hpp"

namespace warpgauge {
namespace {

std::optional<std::string> weak_evidence_warning(std::span<const Observations> timed) {
  const auto single = std::ranges::count_if(timed, [](const Observations& times) {
    return times.base_us.size() == 1 && times.new_us.size() == 1;
  });
  const auto few = std::ranges::count_if(timed, [](const Observations& times) {
    return std::min(times.base_us.size(), times.new_us.size()) < 3;
  });
  constexpr const char* remedy =
      "Measure five processes a side: five rounds, or five files in a directory.";
  if (single > 0) {
    return fmt::format(
        "The evidence is weak: one process a side shows nothing of the noise between processes in "
        "{}, so a noise allowance of {:.0f}% (one standard deviation) stands in for it. {}",
        count_of(single, "case"), 100 * single_process_allowance, remedy);
  }
  if (few == 0) return std::nullopt;
  return fmt::format("The evidence is weak: a side has fewer than three processes in {}. {}",
                     count_of(few, "case"), remedy);
}

// The host's time takes the place of the GPU's in a case where it alone is slower. In turns, an
// undecided rise of half the threshold, by the median or by the mean, does too, so that it is
// measured again.
void judge_host_times(PairedCases& paired, const CompareOptions& options) {
  constexpr double share_of_alarms = 0.1;
  std::vector<CaseComparison*> cases;
  std::vector<Observations> times;
  for (std::size_t at = 0; at < paired.cases.size(); ++at) {
    if (!has_both_sides(paired.host_times[at])) continue;
    cases.push_back(&paired.cases[at]);
    times.push_back(paired.host_times[at]);
  }
  const std::vector<Change> changes =
      judge_changes(times, share_of_alarms * options.false_alarm_rate);
  for (std::size_t at = 0; at < cases.size(); ++at) {
    CaseComparison& compared = *cases[at];
    Change change = changes[at];
    const double rise = median(times[at].new_us) / change.base_us - 1;
    const double mean_rise = mean(times[at].new_us) / mean(times[at].base_us) - 1;
    if (change.verdict == Verdict::slower && rise < times[at].threshold)
      change.verdict = Verdict::undecided;
    const bool is_open = options.alternated && change.verdict == Verdict::undecided &&
                         std::max(rise, mean_rise) >= times[at].threshold / 2;
    if (compared.verdict == Verdict::slower || !(change.verdict == Verdict::slower || is_open))
      continue;
    change.uneven = false;
    apply_change(compared, change);
    compared.new_us = median(times[at].new_us);
    compared.threshold = times[at].threshold;
    compared.reason = compared.cause = "on the host, to queue one call";
    compared.of_host = true;
  }
}

}  // namespace

Comparison describe_context(const Side& base, const Side& next, const CompareOptions& options) {
  Comparison comparison{.base = describe_side(base),
                        .next = describe_side(next),
                        .differences = environment_differences(base, next),
                        .threshold = options.policy.threshold,
                        .strict = options.strict,
                        .allow_missing = options.allow_missing};
  comparison.warnings = options.notices;
  const StatedAllowance stated =
      (options.alternated ? allowance_in_turns : allowance_between)(base, next);
  comparison.allowance = stated.allowance;
  comparison.allowance_reason = stated.reason;
  if (!options.alternated) {
    require_finished(comparison, base, "base");
    require_finished(comparison, next, "new");
    if (const auto warning = confounding_warning(comparison.differences)) {
      comparison.warnings.push_back(*warning);
    }
  }
  boost::push_back(comparison.warnings, side_warnings(base, "base"));
  boost::push_back(comparison.warnings, side_warnings(next, "new"));
  comparison.round_overheads = round_overheads(base, next, comparison, options);
  return comparison;
}

void apply_change(CaseComparison& compared, const Change& change) {
  compared.change = change;
  compared.verdict = change.verdict;
  compared.base_us = change.base_us;
  if (change.uneven && !compared.work_changed)
    compared.reason = compared.cause = "in some of the processes";
}

Comparison compare_cases(const Side& base, const Side& next, const CompareOptions& options) {
  Comparison comparison = describe_context(base, next, options);
  PairedCases paired = pair_cases(base, next, options.policy, options.filter, options.alternated);

  std::erase_if(paired.times, std::not_fn(has_both_sides));
  std::vector<CaseComparison*> timed;
  for (CaseComparison& compared : paired.cases) {
    if (has_both_times(compared)) timed.push_back(&compared);
  }
  for (Observations& times : paired.times) times.allowance = times.allowance + comparison.allowance;
  const double group_rate = short_cases_share * options.false_alarm_rate;
  const std::vector<Change> changes =
      judge_changes(paired.times, options.false_alarm_rate - group_rate);
  for (std::size_t index = 0; index < timed.size(); ++index)
    apply_change(*timed[index], changes[index]);
  judge_short_cases(timed, paired.times, group_rate);
  judge_host_times(paired, options);

  if (const auto warning = weak_evidence_warning(paired.times))
    comparison.warnings.push_back(*warning);
  boost::push_back(comparison.warnings, selection_warnings(paired, options.policy));
  comparison.cases = std::move(paired.cases);
  comparison.not_run_cases = paired.not_run_cases;
  return comparison;
}

Comparison compare(const Side& base, const Side& next, const CompareOptions& options) {
  Comparison comparison = compare_cases(base, next, options);
  draw_conclusions(comparison);
  return comparison;
}

}  // namespace warpgauge
