// Which of a history's runs a report is judged against, given the exclusions, acceptances and pin.
#pragma once

#include <set>
#include <unordered_map>

#include "history/history.hpp"
#include "history/steps.hpp"

namespace warpgauge {

// With fewer runs than this, only a failure or a gross slowdown gives a verdict.
inline constexpr std::size_t least_history_runs = 5;

// What the history says of the report's GPU model.
struct Evidence {
  Series series;
  // Neither excluded nor the report itself, and of the report's timer once that has enough runs.
  std::vector<std::size_t> usable;
  std::vector<std::string_view> names;  // of the cases that ever had a time
  std::unordered_map<std::string_view, std::vector<CaseTrack>> tracks;  // one for each timer
};

Evidence gather(const History& history, const StoredRun& own);

// The base side for pairing cases: every case that has had a time since it was last accepted. One
// that is lost, or has stopped working, thus fails until it is back or that is accepted.
Report pairing_base(const Evidence& evidence, const StoredRun& own);

// The levels since the case was last accepted that a report must live up to, each as places in the
// track. If none has lasted, the first stands in.
std::vector<std::vector<std::size_t>> lasting_levels(const Series& series, const CaseTrack& track,
                                                     const Steps& steps);

// The track's place of the pinned run, unless a later step has been accepted since.
std::optional<std::size_t> pinned_place(const Series& series, const CaseTrack& track);

// The runs without which a better level or a lost case would be forgotten.
std::set<std::size_t> remembered_runs(const Series& series);

}  // namespace warpgauge
