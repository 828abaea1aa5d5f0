// Histories with chosen times, for testing the code that reads them.
#pragma once

#include <string>
#include <vector>

#include "history/history.hpp"
#include "history/trends.hpp"

namespace warpgauge::testing {

// Its runs have the ids and commits "c0", "c1" and so on.
struct MadeUpHistory : History {
  void add(const Report& report) {
    const std::string name = 'c' + std::to_string(runs.size());
    runs.push_back(stored_run(report, name));
    runs.back().id = name;
  }

  void note(NoteKind kind, std::size_t run, const std::string& filter = "") {
    notes.push_back(history_note(kind, runs.at(run).id, "made up", filter));
    notes.back().written_ns = std::ssize(notes);
  }

  [[nodiscard]] Comparison check(const Report& report, const CompareOptions& options = {}) const {
    return check_against_history(*this, report, options, {"history", "report"});
  }

  [[nodiscard]] std::vector<TrendEvent> events() const {
    return find_trends(*this, {}, name_filter("")).series.at(0).events;
  }
};

}  // namespace warpgauge::testing
