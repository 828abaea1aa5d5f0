// Judges a report against the best level that each of its cases has held.
#include <fmt/format.h>

#include <algorithm>
#include <boost/range/algorithm_ext/push_back.hpp>
#include <numbers>

#include "base/mapped.hpp"
#include "base/text.hpp"
#include "compare/constant_slowdown.hpp"
#include "compare/environment.hpp"
#include "compare/findings.hpp"
#include "compare/overall.hpp"
#include "compare/pairing.hpp"
#include "history/evidence.hpp"
#include "history/history.hpp"
#include "report/timer_grid.hpp"

namespace warpgauge {
namespace {

// Recorded GPU noise has two modes, which a short history can miss and the t test does not expect.
// Aiming this many times below the promised rate of false alarms keeps it with room to spare.
constexpr double tail_caution = 3;

// Some runs of one case, as its baseline.
struct HeldLevel {
  Baseline baseline;
  std::vector<double> times_us;
  const StatedAllowance* allowance = nullptr;
  std::string reason;  // of a slowdown against it, unless these are the latest runs
};

class LevelFinder {
 public:
  LevelFinder(const Evidence& evidence, const Side& next, double rate)
      : evidence_(evidence),
        own_(next),
        timer_(next.reports.front()->timer),
        has_coarse_timer_(timer_grid(*next.reports.front()).is_coarse()),
        rate_(rate) {
    for (const StoredRun* run : evidence.series.runs)
      allowances_.push_back(allowance_between({"", {&run->context}}, next));
  }

  // The level that leaves the least room for a slowdown. A better one of few runs, of another card
  // or of another timer wins only if it is better by more than what that adds.
  [[nodiscard]] HeldLevel best(const std::string& name, const Observations& times) const {
    std::vector<HeldLevel> levels;
    for (const CaseTrack& track : evidence_.tracks.at(name)) {
      const double rounding_us = times.allowance.time_us / std::numbers::sqrt2;
      const Steps steps = find_steps(track.times_us, {times.threshold, rate_, rounding_us});
      for (const auto& places : lasting_levels(evidence_.series, track, steps)) {
        levels.push_back(level_of(track, places, steps.noise, times));
        if (places.back() < steps.levels.back().begin)
          levels.back().reason = "against the runs up to " +
                                 run_label(*evidence_.series.runs[track.runs[places.back()]]);
      }
      if (const std::optional<std::size_t> pinned = pinned_place(evidence_.series, track)) {
        levels.push_back(level_of(track, {*pinned}, steps.noise, times));
        levels.back().reason = "against the pinned run";
      }
    }
    return *std::ranges::min_element(levels, {}, [&](const HeldLevel& level) {
      const Baseline& base = level.baseline;
      const double unseen = judge(base, {base.time_us}, times.threshold, rate_).detectable;
      return (base.time_us + base.excused_us.high) * (1 + unseen);
    });
  }

 private:
  // The spread between the past runs stands for that of the new one.
  [[nodiscard]] HeldLevel level_of(const CaseTrack& track, const std::vector<std::size_t>& places,
                                   const Noise& noise, const Observations& times) const {
    HeldLevel level{.times_us = mapped(places, [&](std::size_t at) { return track.times_us[at]; })};
    auto allowances = mapped(places, [&](std::size_t at) { return &allowances_[track.runs[at]]; });
    const auto usual = allowances.begin() + std::ssize(allowances) / 2;
    std::ranges::nth_element(allowances, usual, {},
                             [](auto* each) { return each->allowance.fraction; });
    level.allowance = *usual;

    Baseline& base = level.baseline;
    // The runs' noise holds their rounding, unless they all fell on one step of a coarse timer.
    const Allowance coarse_rounding = has_coarse_timer_ ? times.allowance : Allowance{};
    const bool on_host = driver_cost_named(track.name) != nullptr;
    base = baseline_of(level.times_us,
                       on_host ? times.allowance : level.allowance->allowance + coarse_rounding);
    base.level = std::log(base.time_us);
    if (places.size() > 2) base.weight *= std::numbers::pi / 2;  // a median is the less steady
    base.slow_end_us =
        median(mapped(places, [&](std::size_t at) { return track.slow_ends_us[at]; }));
    // A few runs can agree by chance, but none is steadier than its rounds allow.
    const double of_rounds =
        median(mapped(places, [&](std::size_t at) { return track.round_variances[at]; }));
    base.noise = noise;
    base.noise.variance = std::max(noise.variance, of_rounds / static_cast<double>(track.rounds));
    if (track.runs.size() < least_history_runs)
      base.mode_gap = INFINITY;
    else if (base.slowest_us == 0)
      base.slowest_us = std::ranges::max(level.times_us);
    base.run_weight =
        std::max(1.0, static_cast<double>(track.rounds) / static_cast<double>(times.new_us.size()));
    base.excused_us = timer_difference_us(evidence_.series.runs[track.runs[0]]->context.timer,
                                          timer_, *own_.find(track.name)->result, base.time_us);
    return level;
  }

  const Evidence& evidence_;
  PooledSide own_;
  Timer timer_;
  bool has_coarse_timer_;
  double rate_;
  std::vector<StatedAllowance> allowances_;  // between each run and the report
};

void judge_timed_cases(Comparison& comparison, const Evidence& evidence, const Side& next,
                       std::vector<Observations> times, double group_rate) {
  std::erase_if(times, std::not_fn(has_both_sides));
  const double rate = group_rate / static_cast<double>(times.size());
  const LevelFinder finder(evidence, next, rate);
  std::vector<CaseComparison*> timed;
  std::vector<HeldLevel> levels;
  for (CaseComparison& compared : comparison.cases) {
    if (!has_both_times(compared)) continue;
    levels.push_back(finder.best(compared.name, times[timed.size()]));
    timed.push_back(&compared);
  }
  std::vector<Baseline> baselines = mapped(levels, &HeldLevel::baseline);
  borrow_noise(baselines);

  for (std::size_t at = 0; at < timed.size(); ++at) {
    CaseComparison& compared = *timed[at];
    const auto& [allowance, allowance_reason] = *levels[at].allowance;
    apply_change(compared, judge(baselines[at], times[at].new_us, compared.threshold, rate));
    if (compared.verdict == Verdict::slower && compared.reason.empty())
      compared.reason = compared.cause = levels[at].reason;
    if (allowance.fraction > comparison.allowance.fraction)
      std::tie(comparison.allowance, comparison.allowance_reason) =
          std::tie(allowance, allowance_reason);

    // For the short cases together, an observation is a whole run.
    constexpr std::size_t group_runs = 20;
    const std::span past(levels[at].times_us);
    const std::span latest = past.last(std::min(group_runs, past.size()));
    times[at].base_us.assign(latest.begin(), latest.end());
    times[at].new_us = {median(times[at].new_us)};
    times[at].allowance = times[at].allowance + allowance;
    times[at].excused_us = baselines[at].excused_us;
  }
  if (evidence.usable.size() >= least_history_runs) judge_short_cases(timed, times, group_rate);
}

void describe_evidence(Comparison& comparison, const Evidence& evidence) {
  const std::vector<const StoredRun*>& runs = evidence.series.runs;
  comparison.base.reports = evidence.usable.size();
  comparison.base.processes = 0;
  for (const std::size_t run : evidence.usable)
    comparison.base.processes += runs[run]->context.rounds;
  if (evidence.usable.empty()) return comparison.differences.clear();  // there is no base
  comparison.procedure = "Judged against the best level that has lasted, in the runs up to " +
                         run_label(*runs[evidence.usable.back()]);
  if (const PlacedNote* pin = pin_of(evidence.series))
    comparison.procedure += ", and against the pinned run " + run_label(*runs[pin->run]);
}

}  // namespace

Comparison check_against_history(const History& history, const Report& report,
                                 const CompareOptions& options, const HistoryLabels& labels) {
  StoredRun own = stored_run(report);
  own.joined_ids = labels.file_ids;
  const Evidence evidence = gather(history, own);
  const Report base = pairing_base(evidence, own);
  const Side next{labels.report, {&report}};
  const Side past{labels.history, {&base}};
  Comparison comparison = describe_context(past, next, options);
  PairedCases paired = pair_cases(past, next, options.policy, options.filter);

  // One earlier run is no baseline here, and its costs could not be accepted.
  for (RoundOverhead& cost : comparison.round_overheads) cost.failure.reset();
  describe_evidence(comparison, evidence);
  comparison.warnings = history.damage;
  boost::push_back(comparison.warnings, side_warnings(next, "new"));
  boost::push_back(comparison.warnings, selection_warnings(paired, options.policy));
  comparison.cases = std::move(paired.cases);
  comparison.not_run_cases = paired.not_run_cases;
  comparison.allowance = {};
  comparison.allowance_reason.clear();
  comparison.remedies = {
      "Run `warpgauge ab` against the last good commit, or `warpgauge history accept` if it is "
      "meant",
      "If that is meant, add this run and `warpgauge history accept` it, or add --allow-missing"};

  judge_timed_cases(comparison, evidence, next, paired.times,
                    options.false_alarm_rate / tail_caution);
  if (evidence.usable.size() < least_history_runs) {
    comparison.obstacles[Cause::short_history] = fmt::format(
        "too little history. It has {}{}, and a check needs {}. Add runs with `warpgauge history "
        "add`",
        count_of(evidence.usable.size(), "other run"),
        report.device.name.empty() ? "" : " on " + report.device.name, least_history_runs);
  }
  draw_conclusions(comparison);
  return comparison;
}

}  // namespace warpgauge
