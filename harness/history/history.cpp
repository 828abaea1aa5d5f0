#include "history/history.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <set>
#include <unordered_map>

#include "base/errors.hpp"
#include "base/input/timestamp.hpp"
#include "base/mapped.hpp"
#include "base/text.hpp"
#include "history/evidence.hpp"

namespace warpgauge {
namespace {

using Runs = std::vector<const StoredRun*>;

template <typename Predicate>
Runs runs_where(const History& history, Predicate matches) {
  Runs runs;
  for (const StoredRun& run : history.runs) {
    if (matches(run)) runs.push_back(&run);
  }
  return runs;
}

Runs runs_named(const History& history, const std::string& name) {
  if (name == "latest" && !history.runs.empty()) return {&history.runs.back()};
  constexpr std::size_t shortest_start = 4;
  Runs exact = runs_where(history, [&](const auto& run) { return run.commit == name; });
  if (name.empty()) return {};
  if (!exact.empty() || name.size() < shortest_start) return exact;
  return runs_where(history, [&](const StoredRun& run) {
    return std::ranges::any_of(run.joined_ids,
                               [&](const std::string& id) { return id.starts_with(name); }) ||
           run.id.starts_with(name) || run.commit.starts_with(name);
  });
}

}  // namespace

std::vector<Series> series_of(const History& history, bool by_timer) {
  std::map<std::pair<std::string, Timer>, Series> by_device;
  std::unordered_map<std::string_view, std::pair<Series*, std::size_t>> places;
  for (const StoredRun& run : history.runs) {
    Series& series =
        by_device[{run.context.device.name, by_timer ? run.context.timer : Timer::host}];
    places[run.id] = {&series, series.runs.size()};
    series.runs.push_back(&run);
    series.excluded.push_back(false);
  }
  for (const HistoryNote& note : history.notes) {
    const auto place = places.find(note.run);
    if (place == places.end()) continue;
    const auto [series, run] = place->second;
    series->notes.push_back({&note, run});
    if (note.kind == NoteKind::exclude) series->excluded[run] = true;
  }
  std::vector<Series> all;
  for (auto& [device, series] : by_device) {
    series.device = device.first;
    all.push_back(std::move(series));
  }
  return all;
}

const PlacedNote* pin_of(const Series& series) {
  const PlacedNote* pin = nullptr;
  for (const PlacedNote& placed : series.notes) {
    if (placed.note->kind == NoteKind::pin && !series.excluded[placed.run]) pin = &placed;
  }
  return pin;
}

std::vector<CaseTrack> case_tracks(const Series& series, std::span<const std::size_t> runs) {
  std::vector<CaseTrack> tracks;
  std::unordered_map<std::string_view, std::size_t> places;
  for (const std::size_t run : runs) {
    for (const StoredCase& stored : series.runs[run]->cases) {
      const std::optional<double> time_us = typical(stored.round_medians_us);
      if (!time_us) continue;
      const auto [place, is_new] = places.try_emplace(stored.name, tracks.size());
      if (is_new) tracks.push_back({stored.name});
      CaseTrack& track = tracks[place->second];
      track.runs.push_back(run);
      track.times_us.push_back(*time_us);
      track.slow_ends_us.push_back(slow_end(stored.round_medians_us));
      track.round_variances.push_back(variance(mapped(without_outlier(stored.round_medians_us),
                                                      [](double us) { return std::log(us); })));
      track.rounds = stored.round_medians_us.size();
    }
  }
  return tracks;
}

const PlacedNote* acceptance_of(const Series& series, std::string_view name) {
  const PlacedNote* latest = nullptr;
  for (const PlacedNote& placed : series.notes) {
    if (placed.note->kind != NoteKind::accept || !placed.note->covers(name)) continue;
    if (latest == nullptr || placed.run >= latest->run) latest = &placed;
  }
  return latest;
}

std::optional<TimedCase> last_time_of(const Series& series, std::span<const std::size_t> runs,
                                      std::string_view name) {
  const PlacedNote* accepted = acceptance_of(series, name);
  for (auto run = runs.rbegin();
       run != runs.rend() && (accepted == nullptr || *run >= accepted->run); ++run) {
    const std::vector<StoredCase>& cases = series.runs[*run]->cases;
    const auto found = std::ranges::find(cases, name, &StoredCase::name);
    if (found != cases.end() && !found->round_medians_us.empty())
      return TimedCase{*run, median(found->round_medians_us)};
  }
  return std::nullopt;
}

Runs find_runs(const History& history, const std::string& name, bool only_one) {
  Runs runs = runs_named(history, name);
  if (runs.empty()) {
    throw InputError(fmt::format(
        "no run has the id or commit '{}'. `warpgauge history show DIR --runs` lists them.",
        printable(name)));
  }
  const bool one_commit = std::ranges::all_of(runs, [&](const StoredRun* run) {
    return run->commit.starts_with(name) && run->commit == runs.front()->commit;
  });
  if (runs.size() > 1 && (only_one || !one_commit)) {
    std::vector<std::string> labels;
    for (const StoredRun* run : runs) labels.push_back(run_label(*run));
    throw InputError(printable(fmt::format("'{}' matches {} runs: {}. Name one by its id.", name,
                                           runs.size(), join_some(labels, 5))));
  }
  std::set<std::string_view> devices;
  Runs firsts;
  for (const StoredRun* run : runs) {
    if (devices.insert(run->context.device.name).second) firsts.push_back(run);
  }
  return firsts;
}

Runs prunable_runs(const History& history, const Retention& retention) {
  Runs prunable;
  for (const Series& series : series_of(history)) {
    std::set<std::size_t> kept = remembered_runs(series);
    for (const PlacedNote& placed : series.notes) {
      if (placed.note->kind == NoteKind::accept || &placed == pin_of(series))
        kept.insert(placed.run);
    }
    std::size_t first_kept = series.runs.size();
    for (std::uint64_t usable = 0; first_kept > 0 && usable < retention.newest;)
      usable += series.excluded[--first_kept] ? 0 : 1;
    for (std::size_t run = 0; run < first_kept; ++run) {
      const bool recent = retention.since && series.runs[run]->date >= *retention.since;
      if (!recent && !kept.contains(run)) prunable.push_back(series.runs[run]);
    }
  }
  return prunable;
}

std::string run_label(const StoredRun& run) {
  return fmt::format("{} ({}{})", short_id(run), day_of(run.date),
                     run.commit.empty() ? "" : ", commit " + short_commit(run));
}

std::string short_commit(const StoredRun& run) {
  const bool is_hash = run.commit.size() >= 40 &&
                       run.commit.find_first_not_of("0123456789abcdef") == std::string::npos;
  return is_hash ? run.commit.substr(0, 12) : run.commit;
}

}  // namespace warpgauge
