#include "history/trends.hpp"

#include <algorithm>
#include <cmath>

#include <numbers>
#include "base/mapped.hpp"
#include "base/parallel.hpp"
#include "report/timer_grid.hpp"

namespace warpgauge {
namespace {

std::vector<std::size_t> usable_runs(const Series& series) {
  std::vector<std::size_t> usable;
  for (std::size_t run = 0; run < series.runs.size(); ++run) {
    if (!series.excluded[run]) usable.push_back(run);
  }
  return usable;
}

std::vector<FailingCase> failing_cases(const Series& series, const NameFilter& wanted) {
  const std::vector<std::size_t> usable = usable_runs(series);
  std::vector<FailingCase> failing;
  if (usable.empty()) return failing;
  const StoredRun& latest = *series.runs[usable.back()];
  for (const StoredCase& each : latest.cases) {
    if (each.status == Status::ok || each.status == Status::not_run || !wanted(each.name)) continue;
    const std::optional<TimedCase> last = last_time_of(series, usable, each.name);
    if (last) {
      failing.push_back({&each, *std::ranges::upper_bound(usable, last->run)});
    } else if (is_failure(each.status) && latest.context.source == Source::warpgauge) {
      failing.push_back({&each, usable.back()});
    }
  }
  return failing;
}

std::vector<CaseTrend> case_trends(const Series& series, const Policy& policy,
                                   const NameFilter& wanted) {
  std::vector<CaseTrend> cases;
  std::vector<double> thresholds;
  for (CaseTrack& track : case_tracks(series, usable_runs(series))) {
    if (!wanted(track.name)) continue;
    thresholds.push_back(threshold_for(policy, track.name));
    cases.push_back({std::move(track)});
  }
  const double rounding_us =
      timer_grid(series.runs.back()->context).rounding_us() / std::numbers::sqrt2;
  for_each_index(cases.size(), [&](std::size_t index) {
    const double rate = default_false_alarm_rate / static_cast<double>(cases.size());
    cases[index].steps =
        find_steps(cases[index].track.times_us, {thresholds[index], rate, rounding_us});
  });
  return cases;
}

TrendEvent event_of(EventKind kind, const CaseTrack& track, const Step& step) {
  const double ratio = step.after_us / step.before_us;
  return {kind,
          track.runs[step.at],
          track.runs[step.earliest],
          track.runs[step.latest],
          track.runs[step.earliest - 1],
          {{std::string(track.name), step.before_us, step.after_us, ratio}},
          ratio};
}

std::vector<TrendEvent> single_events(const std::vector<CaseTrend>& cases) {
  std::vector<TrendEvent> events;
  for (const auto& [track, steps] : cases) {
    for (const Step& step : steps.steps) {
      events.push_back(event_of(step.gradual ? EventKind::drift : EventKind::step, track, step));
    }
    for (const std::size_t at : steps.odd) {
      const auto level = std::ranges::upper_bound(steps.levels, at, {}, &Level::end);
      events.push_back(
          event_of(EventKind::odd_run, track, {at, at, at, level->time_us, track.times_us[at]}));
    }
  }
  return events;
}

bool has_same_cause(const TrendEvent& group, const TrendEvent& event) {
  if (group.kind != event.kind || (group.ratio > 1) != (event.ratio > 1)) return false;
  if (event.kind == EventKind::drift) {
    return event.earliest <= group.latest && group.earliest <= event.latest;
  }
  return event.earliest <= group.run && group.run <= event.latest;
}

// The steps that are placed most surely lead, and noisy cases join them where they can.
std::vector<TrendEvent> grouped(std::vector<TrendEvent> events) {
  std::ranges::stable_sort(events, {}, [](const TrendEvent& event) {
    const auto extent = static_cast<std::ptrdiff_t>(event.latest - event.earliest);
    return event.kind == EventKind::drift ? -extent : extent;
  });
  std::vector<TrendEvent> groups;
  for (TrendEvent& event : events) {
    const auto group = std::ranges::find_if(
        groups, [&](const TrendEvent& other) { return has_same_cause(other, event); });
    if (group == groups.end()) {
      groups.push_back(std::move(event));
    } else {
      group->shifts.push_back(std::move(event.shifts.front()));
    }
  }
  std::ranges::stable_sort(groups, std::greater(), &TrendEvent::run);
  return groups;
}

void conclude(TrendEvent& event, const Series& series) {
  std::ranges::stable_sort(event.shifts, std::greater(),
                           [](const CaseShift& shift) { return std::abs(std::log(shift.ratio)); });
  event.ratio = geometric_mean(mapped(event.shifts, &CaseShift::ratio));
  for (const auto& [note, run] : series.notes) {
    const bool covered = std::ranges::all_of(
        event.shifts,
        [&, note = note](const CaseShift& shift) { return note->covers(shift.name); });
    if (note->kind == NoteKind::accept && event.previous < run && run <= event.latest && covered) {
      event.accepted = note;
    }
  }
}

// As in a check, a level counts once it has lasted three runs, or has been accepted.
double last_over_best(const CaseTrend& trend, const Series& series) {
  std::optional<std::size_t> accepted;
  for (const auto& [note, run] : series.notes) {
    if (note->kind == NoteKind::accept && note->covers(std::string(trend.track.name)))
      accepted = std::max(accepted.value_or(0), run);
  }
  double best_us = trend.steps.levels.back().time_us;
  for (const auto& [begin, end, time_us] : trend.steps.levels) {
    if (trend.track.runs[end - 1] >= accepted &&
        (end - begin >= 3 || trend.track.runs[begin] <= accepted))
      best_us = std::min(best_us, time_us);
  }
  // Noise can cut a series into short levels, and any three runs in a row show a speed all the
  // same.
  const std::vector<double>& times_us = trend.track.times_us;
  for (std::size_t at = 2; at < trend.steps.levels.back().begin; ++at) {
    if (trend.track.runs[at - 2] >= accepted)
      best_us = std::min(best_us, std::max({times_us[at - 2], times_us[at - 1], times_us[at]}));
  }
  return trend.steps.levels.back().time_us / best_us;
}

// A run that names no driver is no change.
std::vector<DriverChange> driver_changes(const Series& series) {
  std::vector<DriverChange> changes;
  std::string last;
  for (std::size_t run = 0; run < series.runs.size(); ++run) {
    const std::string& driver = series.runs[run]->context.software.driver;
    if (driver.empty() || series.excluded[run]) continue;
    if (!last.empty() && driver != last) changes.push_back({run, last, driver});
    last = driver;
  }
  return changes;
}

}  // namespace

Trends find_trends(const History& history, const Policy& policy, const NameFilter& wanted) {
  Trends trends{.warnings = history.damage};
  for (Series& series : series_of(history, /*by_timer=*/true)) {
    SeriesTrends& found = trends.series.emplace_back(SeriesTrends{std::move(series)});
    found.cases = case_trends(found.series, policy, wanted);
    found.events = grouped(single_events(found.cases));
    for (TrendEvent& event : found.events) conclude(event, found.series);
    for (const CaseTrend& trend : found.cases) {
      const std::string name(trend.track.name);
      const double ratio = last_over_best(trend, found.series);
      if (ratio >= 1 + threshold_for(policy, name)) found.slower_now[name] = ratio;
    }
    found.failing = failing_cases(found.series, wanted);
    found.driver_changes = driver_changes(found.series);
  }
  return trends;
}

}  // namespace warpgauge
