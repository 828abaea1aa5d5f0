// What changed in a history, and when. It points into the history.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "compare/policy.hpp"
#include "history/history.hpp"
#include "history/steps.hpp"

namespace warpgauge {

struct CaseTrend {
  CaseTrack track;
  Steps steps;  // its positions are those of the track
};

enum class EventKind : std::uint8_t { step, drift, odd_run };

constexpr auto names(EventKind /*tag*/) {
  return std::to_array<std::string_view>({"step", "drift", "odd_run"});
}

struct CaseShift {
  std::string name;
  double before_us = 0;
  double after_us = 0;
  double ratio = 1;
};

// The cases that moved one way at one time. Runs are indices into `Series::runs`.
struct TrendEvent {
  EventKind kind = EventKind::step;
  std::size_t run = 0;       // the first at the new level
  std::size_t earliest = 0;  // where the noise allows a step to be, or the extent of a drift
  std::size_t latest = 0;
  std::size_t previous = 0;       // the last run before `earliest` that timed the case
  std::vector<CaseShift> shifts;  // the largest first
  double ratio = 1;               // the geometric mean
  const HistoryNote* accepted = nullptr;
};

struct DriverChange {
  std::size_t run = 0;
  std::string from;
  std::string to;
};

// In the latest run that is not excluded.
struct FailingCase {
  const StoredCase* stored = nullptr;
  std::size_t since = 0;  // the run after its last time
};

struct SeriesTrends {
  Series series;
  std::vector<CaseTrend> cases;
  std::vector<TrendEvent> events;  // the newest first
  std::vector<DriverChange> driver_changes;
  std::vector<FailingCase> failing;
  // Each case's last level over its best since a step was accepted, where that passes its
  // threshold.
  std::map<std::string, double> slower_now;
};

struct Trends {
  std::vector<SeriesTrends> series;
  std::vector<std::string> warnings;
};

Trends find_trends(const History& history, const Policy& policy, const NameFilter& wanted);

}  // namespace warpgauge
