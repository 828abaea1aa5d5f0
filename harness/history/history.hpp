// Ways into a history: its series, the run that a user means, and what may be pruned.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "compare/compare.hpp"
#include "history/store.hpp"

namespace warpgauge {

struct PlacedNote {
  const HistoryNote* note = nullptr;
  std::size_t run = 0;  // an index into `Series::runs`
};

// The runs of one GPU model. It points into the history.
struct Series {
  std::string device;                  // empty for reports that name none
  std::vector<const StoredRun*> runs;  // oldest first
  std::vector<bool> excluded;          // one for each run
  std::vector<PlacedNote> notes;       // in the order written
};

// With `by_timer`, a model has one for each timer.
std::vector<Series> series_of(const History& history, bool by_timer = false);

// The pin that is in force: the last one written whose run is not excluded.
const PlacedNote* pin_of(const Series& series);

// One case through the runs that have a time for it.
struct CaseTrack {
  std::string_view name;
  std::vector<std::size_t> runs;  // indices into `Series::runs`, rising
  std::vector<double> times_us;
  std::vector<double> slow_ends_us;     // of each run's rounds
  std::vector<double> round_variances;  // of the logarithms of each run's rounds
  std::size_t rounds = 0;               // in the last of those runs
};

// Over the given runs, which must rise; the cases in order of appearance.
std::vector<CaseTrack> case_tracks(const Series& series, std::span<const std::size_t> runs);

// The latest run at which a change of this case was accepted.
const PlacedNote* acceptance_of(const Series& series, std::string_view name);

// When a case last had a time among these runs, unless its loss has been accepted since.
struct TimedCase {
  std::size_t run = 0;
  double time_us = 0;
};
std::optional<TimedCase> last_time_of(const Series& series, std::span<const std::size_t> runs,
                                      std::string_view name);

// `name` is "latest", a commit, a run's id, or the start of either. A commit gives its first run in
// each series. Throws InputError when nothing matches, or when the name is ambiguous; with
// `only_one`, several runs of one commit are ambiguous too.
std::vector<const StoredRun*> find_runs(const History& history, const std::string& name,
                                        bool only_one);

struct Retention {
  std::uint64_t newest = 0;          // runs to keep in each series
  std::optional<std::string> since;  // keeps the runs from this UTC timestamp on
};

// The runs that neither rule keeps. Those that checks rest on stay: pinned and accepted ones, and
// enough to remember a better level or a lost case.
std::vector<const StoredRun*> prunable_runs(const History& history, const Retention& retention);

// "1a2b3c4d (2026-01-31, commit 9f8e7d6)"
std::string run_label(const StoredRun& run);

// A full hash is cut to 12 digits; any other text stays whole.
std::string short_commit(const StoredRun& run);

struct HistoryLabels {
  std::string history;
  std::string report;
  std::vector<std::string> file_ids;  // what its files would be in the history
};

// Judges a report against the history of its GPU model.
Comparison check_against_history(const History& history, const Report& report,
                                 const CompareOptions& options, const HistoryLabels& labels);

// The same for files with different cases, or directories of them, which are one run.
Comparison check_files(const std::string& directory, const std::vector<std::string>& sources,
                       const CompareOptions& options);

}  // namespace warpgauge
