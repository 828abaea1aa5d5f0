#include "analyze/history_check.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <unordered_map>

#include "analyze/environment.hpp"
#include "analyze/findings.hpp"
#include "analyze/history.hpp"
#include "analyze/steps.hpp"
#include "core/text.hpp"

namespace warpgauge {
namespace {

// Recorded GPU noise has two modes, which a short history can miss and the t test does not expect.
// Aiming this many times below the promised rate of false alarms keeps it with room to spare.
constexpr double tail_caution = 3;

using TracksByName = std::unordered_map<std::string_view, CaseTrack>;

TracksByName tracks_by_name(const Series& series, std::span<const std::size_t> runs) {
  TracksByName tracks;
  for (CaseTrack& track : case_tracks(series, runs)) tracks.emplace(track.name, std::move(track));
  return tracks;
}

// What the history says of the report's GPU model.
struct Evidence {
  Series series;
  std::vector<std::size_t> usable;  // neither excluded nor the report itself
  std::span<const std::size_t> recent;
  TracksByName recent_tracks;
  const PlacedNote* pin = nullptr;
  // The cases of the pinned run, and of the first runs from each acceptance on.
  std::unordered_map<const PlacedNote*, TracksByName> anchors;
};

void gather(Evidence& evidence, const History& history, const StoredRun& own) {
  for (Series& series : series_of(history)) {
    if (series.device == own.context.device.name) evidence.series = std::move(series);
  }
  const Series& series = evidence.series;
  for (std::size_t run = 0; run < series.runs.size(); ++run) {
    if (!series.excluded[run] && series.runs[run]->id != own.id) evidence.usable.push_back(run);
  }
  evidence.recent = std::span(evidence.usable).last(std::min(noise_runs, evidence.usable.size()));
  evidence.recent_tracks = tracks_by_name(series, evidence.recent);
  evidence.pin = pin_of(series);

  for (const PlacedNote& placed : series.notes) {
    if (placed.note->kind != NoteKind::accept && &placed != evidence.pin) continue;
    const std::size_t wanted = &placed == evidence.pin ? 1 : least_history_runs;
    std::vector<std::size_t> runs;
    for (std::size_t run = placed.run; run < series.runs.size() && runs.size() < wanted; ++run) {
      if (!series.excluded[run]) runs.push_back(run);
    }
    evidence.anchors[&placed] = tracks_by_name(series, runs);
  }
}

CaseResult timed_result(const std::string& name, double time_us) {
  CaseResult result{.name = name, .id = parse_case_name(name), .status = Status::ok};
  result.rounds.push_back({.samples_us = {time_us}});
  return result;
}

// The base side for pairing cases: the latest run, and any older case that the report can be timed
// against. A case that was dropped on purpose is thus missing once, not for ever.
Report pairing_base(const Evidence& evidence, const StoredRun& own) {
  if (evidence.usable.empty()) return {};
  const StoredRun& latest = *evidence.series.runs[evidence.usable.back()];
  Report base = latest.context;
  std::unordered_map<std::string_view, std::size_t> places;
  for (const StoredCase& stored : latest.cases) {
    places[stored.name] = base.cases.size();
    CaseResult& result = base.cases.emplace_back(
        stored.status == Status::ok
            ? timed_result(stored.name, time_us_of(stored).value_or(0))
            : CaseResult{stored.name, parse_case_name(stored.name), stored.status, stored.reason});
    result.accuracy = Accuracy{.result_hash = stored.result_hash, .deterministic = true};
  }
  for (const StoredCase& stored : own.cases) {
    const auto track = evidence.recent_tracks.find(stored.name);
    if (track == evidence.recent_tracks.end() || stored.round_medians_us.empty()) continue;
    const auto [place, is_new] = places.try_emplace(stored.name, base.cases.size());
    if (is_new) base.cases.emplace_back();
    if (is_new || track->second.runs.back() != evidence.usable.back()) {
      base.cases[place->second] = timed_result(stored.name, track->second.times_us.back());
    }
  }
  return base;
}

// The runs show what a restart changes only if they span one.
bool spans_restart(const Evidence& evidence) {
  return std::ranges::any_of(evidence.recent, [&](std::size_t run) {
    const Report& first = evidence.series.runs[evidence.recent.front()]->context;
    const Report& other = evidence.series.runs[run]->context;
    return other.boot != first.boot || other.software.driver != first.software.driver;
  });
}

// The latest run at which a step of this case was accepted.
const PlacedNote* acceptance_of(const Evidence& evidence, std::string_view name) {
  const PlacedNote* latest = nullptr;
  for (const PlacedNote& placed : evidence.series.notes) {
    if (placed.note->kind != NoteKind::accept || !placed.note->covers(name)) continue;
    if (latest == nullptr || placed.run >= latest->run) latest = &placed;
  }
  return latest;
}

std::span<const double> anchor_times(const Evidence& evidence, const PlacedNote* note,
                                     std::string_view name) {
  if (note == nullptr) return {};
  const TracksByName& tracks = evidence.anchors.at(note);
  const auto track = tracks.find(name);
  return track == tracks.end() ? std::span<const double>() : track->second.times_us;
}

// The pinned time. Accepting a later step moves it there.
std::span<const double> pinned_times(const Evidence& evidence, std::string_view name) {
  const PlacedNote* pin = evidence.pin;
  const PlacedNote* accepted = acceptance_of(evidence, name);
  const bool moved = pin != nullptr && accepted != nullptr && accepted->run > pin->run &&
                     accepted->note->written_ns > pin->note->written_ns;
  return anchor_times(evidence, moved ? accepted : pin, name);
}

// The last runs, but none from before an accepted step or a lasting speed-up.
std::span<const double> recent_times(const Evidence& evidence, const CaseTrack& track,
                                     const Steps& steps) {
  constexpr std::size_t lasting_runs = 3;
  const std::size_t count = track.times_us.size();
  std::size_t first = count - std::min(count, baseline_runs);
  for (const Step& step : steps.steps) {
    const bool holds = steps.levels.back().time_us <= std::sqrt(step.before_us * step.after_us);
    if (step.after_us < step.before_us && holds && count - step.at >= lasting_runs) {
      first = std::max(first, step.at);
    }
  }
  const PlacedNote* accepted = acceptance_of(evidence, track.name);
  const std::span<const double> at_acceptance = anchor_times(evidence, accepted, track.name);
  if (!at_acceptance.empty()) {
    const auto since = std::ranges::lower_bound(track.runs, accepted->run);
    if (since == track.runs.end()) return at_acceptance;  // the report itself was accepted
    first = std::max(first, static_cast<std::size_t>(since - track.runs.begin()));
  }
  return std::span(track.times_us).subspan(first);
}

struct Test {
  double new_us = 0;
  double new_weight = 1;  // its variance, over that of a run in the history
  RunNoise noise;
  double threshold = 0;
  double rate = 0;
  Allowance allowance;
};

Change judge(const Test& test, std::span<const double> baseline_us) {
  const double base_us = median({baseline_us.begin(), baseline_us.end()});
  const auto count = static_cast<double>(baseline_us.size());
  const double weight = test.new_weight + (count < 3 ? 1 : std::numbers::pi / 2) / count;
  const double hidden = std::hypot(test.allowance.fraction, test.allowance.time_us / base_us);
  const double interval = noise_margin(test.noise, 0.05, weight, hidden);
  const double matters = std::log1p(test.threshold);
  const double called = std::max(matters, noise_margin(test.noise, test.rate, weight, hidden));

  const double shift = std::log(test.new_us / base_us);
  Change change{.ratio = test.new_us / base_us,
                .interval = {std::exp(shift - interval), std::exp(shift + interval)},
                .detectable = std::expm1(called),
                .base_us = base_us};
  if (std::abs(shift) >= called) {
    change.verdict = shift > 0 ? Verdict::slower : Verdict::faster;
  } else if (std::abs(shift) + interval < matters) {
    change.verdict = Verdict::same;
  }
  return change;
}

// Replaces the verdicts that pairing gave to timed cases. Returns how many drifted from the pin.
std::uint64_t judge_timed_cases(Comparison& comparison, const Evidence& evidence,
                                const StoredRun& own, double rate, double timer_step) {
  std::unordered_map<std::string_view, const StoredCase*> own_cases;
  for (const StoredCase& stored : own.cases) own_cases[stored.name] = &stored;
  const auto timed = static_cast<double>(std::ranges::count_if(
      comparison.cases,
      [](const CaseComparison& compared) { return compared.change.has_value(); }));

  std::uint64_t drifted = 0;
  for (CaseComparison& compared : comparison.cases) {
    if (!compared.change) continue;
    const CaseTrack& track = evidence.recent_tracks.at(compared.name);
    const std::vector<double>& rounds_us = own_cases.at(compared.name)->round_medians_us;
    const Steps steps = find_steps(track.times_us, {compared.threshold, rate / timed, timer_step});
    const Test test{
        .new_us = median(rounds_us),
        .new_weight = std::max(
            1.0, static_cast<double>(track.rounds) / static_cast<double>(rounds_us.size())),
        .noise = track.times_us.size() < least_history_runs ? RunNoise{steps.noise.deviation, 0}
                                                            : steps.noise,
        .threshold = compared.threshold,
        .rate = rate / timed / (evidence.pin != nullptr ? 2 : 1),
        .allowance = comparison.allowance};
    apply_change(compared, judge(test, recent_times(evidence, track, steps)));

    const std::span<const double> pinned_us = pinned_times(evidence, compared.name);
    if (compared.verdict == Verdict::slower || pinned_us.empty()) continue;
    if (const Change drift = judge(test, pinned_us); drift.verdict == Verdict::slower) {
      apply_change(compared, drift);
      compared.reason = "drift from the pinned baseline";
      ++drifted;
    }
  }
  return drifted;
}

void describe_evidence(Comparison& comparison, const Evidence& evidence) {
  comparison.base.reports = evidence.recent.size();
  comparison.base.processes = 0;
  for (const std::size_t run : evidence.recent) {
    comparison.base.processes += evidence.series.runs[run]->context.rounds;
  }
  if (!evidence.usable.empty()) {
    comparison.procedure = "Judged by the spread between the runs up to " +
                           run_label(*evidence.series.runs[evidence.usable.back()]);
  }
  if (evidence.pin != nullptr && !evidence.usable.empty()) {
    comparison.procedure +=
        ", and against the pinned run " + run_label(*evidence.series.runs[evidence.pin->run]);
  }
}

std::vector<std::string> warnings_on(const History& history, const Side& next,
                                     const Comparison& comparison, const CompareOptions& options) {
  std::vector<std::string> names;
  for (const CaseComparison& compared : comparison.cases) names.push_back(compared.name);
  for (const CaseResult& result : next.reports.front()->cases) names.push_back(result.name);
  std::vector<std::string> warnings = history.damage;
  for (const auto& more : {side_warnings(next, "new"), policy_warnings(options.policy, names)}) {
    warnings.insert(warnings.end(), more.begin(), more.end());
  }
  if (comparison.cases.empty() && !names.empty())
    warnings.emplace_back("The filter matches no case.");
  return warnings;
}

}  // namespace

Comparison check_against_history(const History& history, const Report& report,
                                 const CompareOptions& options, const HistoryLabels& labels) {
  const StoredRun own = stored_run(report);
  Evidence evidence;
  gather(evidence, history, own);
  const Report base = pairing_base(evidence, own);
  const Side next{labels.report, {&report}};
  Comparison comparison = compare_cases({labels.history, {&base}}, next, options);

  describe_evidence(comparison, evidence);
  comparison.warnings = warnings_on(history, next, comparison, options);
  if (report.device.kind != Backend::cpu && spans_restart(evidence)) {
    comparison.allowance = {};
    comparison.allowance_reason.clear();
  }
  const std::uint64_t drifted = judge_timed_cases(
      comparison, evidence, own, options.false_alarm_rate / tail_caution, timer_step_us(next));
  if (drifted > 0) {
    comparison.warnings.push_back(fmt::format(
        "Slow drift in {}: no step from the recent runs, but slower than the pinned baseline.",
        count_of(drifted, "case")));
  }
  if (evidence.usable.size() < least_history_runs) {
    comparison.obstacle = fmt::format("too little history. It has {}{}, and a check needs {}",
                                      count_of(evidence.usable.size(), "other run"),
                                      report.device.name.empty() ? "" : " on " + report.device.name,
                                      least_history_runs);
  }
  draw_conclusions(comparison);
  return comparison;
}

}  // namespace warpgauge
