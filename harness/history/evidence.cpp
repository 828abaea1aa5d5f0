#include "history/evidence.hpp"

#include <algorithm>
#include <map>

#include "base/mapped.hpp"

namespace warpgauge {
namespace {

using RunsByTimer = std::map<Timer, std::vector<std::size_t>>;

RunsByTimer runs_by_timer(const Series& series) {
  RunsByTimer runs;
  for (std::size_t run = 0; run < series.runs.size(); ++run) {
    if (!series.excluded[run]) runs[series.runs[run]->context.timer].push_back(run);
  }
  return runs;
}

// The track's first place that its last acceptance leaves in force.
std::size_t first_in_force(const CaseTrack& track, const PlacedNote* accepted) {
  if (accepted == nullptr) return 0;
  return std::ranges::lower_bound(track.runs, accepted->run) - track.runs.begin();
}

}  // namespace

Evidence gather(const History& history, const StoredRun& own) {
  Evidence evidence;
  for (Series& series : series_of(history)) {
    if (series.device == own.context.device.name) evidence.series = std::move(series);
  }
  const Series& series = evidence.series;
  const auto is_own = [&](std::size_t run) {
    const auto has = [&](const std::string& id) { return series.runs[run]->has_id(id); };
    return has(own.id) || std::ranges::any_of(own.joined_ids, has);
  };
  const auto is_accepted = [&](std::size_t run) {
    return std::ranges::any_of(series.notes, [&](const PlacedNote& placed) {
      return placed.run == run && placed.note->kind == NoteKind::accept;
    });
  };

  RunsByTimer by_timer = runs_by_timer(series);
  for (auto& [timer, runs] : by_timer) {
    std::erase_if(runs, [&](std::size_t run) { return is_own(run) && !is_accepted(run); });
    for (CaseTrack& track : case_tracks(series, runs)) {
      std::vector<CaseTrack>& tracks = evidence.tracks[track.name];
      if (tracks.empty()) evidence.names.push_back(track.name);
      tracks.push_back(std::move(track));
    }
    std::erase_if(runs, is_own);
  }
  evidence.usable = by_timer[own.context.timer];
  for (const auto& [timer, runs] : by_timer) {
    if (evidence.usable.size() < std::min(runs.size(), least_history_runs)) evidence.usable = runs;
  }
  return evidence;
}

Report pairing_base(const Evidence& evidence, const StoredRun& own) {
  if (evidence.usable.empty()) return {};
  const StoredRun& latest = *evidence.series.runs[evidence.usable.back()];
  std::unordered_map<std::string_view, const StoredCase*> unpaired;
  for (const StoredCase& stored : latest.cases) unpaired[stored.name] = &stored;

  Report base = latest.context;
  base.complete = true;
  for (const std::string_view name : evidence.names) {
    const CaseTrack& track = *std::ranges::max_element(
        evidence.tracks.at(name), {}, [](const CaseTrack& each) { return each.runs.back(); });
    if (first_in_force(track, acceptance_of(evidence.series, name)) == track.runs.size()) continue;
    CaseResult& result =
        base.cases.emplace_back(identified({.name = std::string(name), .status = Status::ok}));
    result.rounds.push_back({.samples_us = {track.times_us.back()}});
    if (const auto stored = unpaired.extract(name))
      result.accuracy = {.result_hash = stored.mapped()->result_hash, .deterministic = true};
  }
  // These have never worked, or their loss was accepted.
  for (const StoredCase& stored : own.cases) {
    if (stored.status != Status::ok && unpaired.contains(stored.name))
      base.cases.push_back(
          {stored.name, parse_case_name(stored.name), stored.status, stored.reason});
  }
  return base;
}

std::vector<std::vector<std::size_t>> lasting_levels(const Series& series, const CaseTrack& track,
                                                     const Steps& steps) {
  constexpr std::size_t lasting_runs = 3;
  const PlacedNote* accepted = acceptance_of(series, track.name);
  const std::size_t first = first_in_force(track, accepted);
  std::vector<std::vector<std::size_t>> levels;
  std::vector<std::size_t> opening;
  for (const Level& level : steps.levels) {
    std::vector<std::size_t> places;
    for (std::size_t at = std::max(first, level.begin); at < level.end; ++at) {
      if (!std::ranges::binary_search(steps.odd, at)) places.push_back(at);
    }
    // Nothing came before the first level, so two runs make it one; and an accepted run is one.
    const bool opens = level.begin <= first && first < level.end;
    if (opens) opening = places.empty() ? std::vector{first} : places;
    if (opens && (accepted != nullptr || places.size() > 1))
      levels.push_back(opening);
    else if (places.size() >= lasting_runs)
      levels.push_back(std::move(places));
  }
  if (levels.empty() && !opening.empty()) levels.push_back(opening);
  return levels;
}

std::optional<std::size_t> pinned_place(const Series& series, const CaseTrack& track) {
  const PlacedNote* pin = pin_of(series);
  if (pin == nullptr) return std::nullopt;
  const PlacedNote* accepted = acceptance_of(series, track.name);
  const auto place = std::ranges::find(track.runs, pin->run);
  if (place == track.runs.end() || (accepted != nullptr && accepted->run > pin->run &&
                                    accepted->note->written_ns > pin->note->written_ns))
    return std::nullopt;
  return place - track.runs.begin();
}

std::set<std::size_t> remembered_runs(const Series& series) {
  std::set<std::size_t> kept;
  for (const auto& [timer, runs] : runs_by_timer(series)) {
    for (const CaseTrack& track : case_tracks(series, runs)) {
      const Steps steps = find_steps(track.times_us, {default_threshold, default_false_alarm_rate});
      const auto levels = lasting_levels(series, track, steps);
      if (levels.empty()) continue;
      if (track.runs.back() != runs.back()) kept.insert(track.runs.back());
      const auto time_us = [&](const std::vector<std::size_t>& places) {
        return median(mapped(places, [&](std::size_t at) { return track.times_us[at]; }));
      };
      const std::span best(*std::ranges::min_element(levels, {}, time_us));
      if (time_us({best.begin(), best.end()}) * (1 + default_threshold) >
          steps.levels.back().time_us)
        continue;
      for (const std::size_t at : best.last(std::min(best.size(), least_history_runs)))
        kept.insert(track.runs[at]);
    }
  }
  return kept;
}

}  // namespace warpgauge
