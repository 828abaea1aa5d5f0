// What a history keeps: runs, and people's notes on them. docs/history.md describes the files.
#pragma once

#include <cstdint>
#include <nlohmann/json_fwd.hpp>
#include <optional>
#include <string>
#include <vector>

#include <algorithm>
#include "base/input/name_filter.hpp"
#include "report/report.hpp"

namespace warpgauge {

// A case without its samples, which would make a year of runs slow to read.
struct StoredCase {
  std::string name;
  Status status = Status::not_run;
  std::string reason;
  std::string result_hash;               // of a deterministic kernel
  std::vector<double> round_medians_us;  // empty unless every time can be real
};

struct StoredRun {
  std::string id;    // follows from the measurements alone, so a report has one
  std::string date;  // UTC, "2026-01-31T09:30:00Z"
  std::string commit;
  std::int64_t written_ns = 0;  // orders runs of one date
  Report context;               // without cases
  std::vector<StoredCase> cases;
  bool commit_was_given = false;
  std::vector<std::string> joined_ids;  // of the other files that are parts of this run

  [[nodiscard]] bool has_id(const std::string& wanted) const {
    return id == wanted || std::ranges::count(joined_ids, wanted) > 0;
  }
};

enum class NoteKind : std::uint8_t { accept, exclude, pin };

constexpr auto names(NoteKind /*tag*/) {
  return std::to_array<std::string_view>({"accept", "exclude", "pin"});
}

struct HistoryNote {
  std::string id;
  NoteKind kind = NoteKind::accept;
  std::string run;
  std::string reason;
  std::string filter;  // the cases that an acceptance covers; empty for all
  std::int64_t written_ns = 0;
  NameFilter covers;  // `filter`, ready for use
};

// The date and the commit are the report's own unless they are given; a report that has no date
// gets the present one.
StoredRun stored_run(const Report& report, const std::optional<std::string>& commit = {},
                     const std::optional<std::string>& date = {});

HistoryNote history_note(NoteKind kind, const std::string& run, const std::string& reason,
                         const std::string& filter = "");

// Takes the other in, if it holds other cases from the same device and driver.
bool join_runs(StoredRun& run, const StoredRun& other);

// The start of the run's id, as it is shown and typed.
std::string short_id(const StoredRun& run);

// The file's name holds the id. The readers leave it empty, and throw FieldError.
std::string run_to_json(const StoredRun& run);
std::string note_to_json(const HistoryNote& note);
StoredRun run_from_json(const nlohmann::ordered_json& json);
HistoryNote note_from_json(const nlohmann::ordered_json& json);

}  // namespace warpgauge
