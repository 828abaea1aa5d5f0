#include "history/store.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <tuple>

#include "base/console.hpp"
#include "base/errors.hpp"
#include "base/files.hpp"
#include "base/json/file.hpp"
#include "base/parallel.hpp"
#include "base/text.hpp"
#include "report/alignment.hpp"

namespace warpgauge {
namespace {

namespace fs = std::filesystem;

void require_no_error(const std::error_code& error, std::string_view verb, const fs::path& path) {
  if (!error) return;
  throw InputError(
      fmt::format("cannot {} {}: {}", verb, printable(path.string()), error.message()));
}

bool is_hidden(const fs::path& path) { return path.filename().string().starts_with('.'); }

std::vector<fs::path> files_in(const fs::path& folder) {
  std::vector<fs::path> paths;
  std::error_code error;
  for (fs::directory_iterator entry(folder, error); !error && entry != end(entry);
       entry.increment(error)) {
    paths.push_back(entry->path());
  }
  if (error != std::errc::no_such_file_or_directory) require_no_error(error, "read", folder);
  std::ranges::sort(paths);
  return paths;
}

template <typename Record>
using Reader = Record (*)(const nlohmann::ordered_json&);

template <typename Record>
Record read_record(const fs::path& path, Reader<Record> from_json) {
  Record record;
  read_json_file(path, [&](const auto& json) { record = from_json(json); });
  record.id = path.stem().string();
  return record;
}

template <typename Record>
std::vector<Record> read_records(const fs::path& folder, Reader<Record> from_json,
                                 std::vector<std::string>& damage) {
  std::vector<fs::path> paths = files_in(folder);
  std::erase_if(
      paths, [](const fs::path& path) { return is_hidden(path) || path.extension() != ".json"; });
  std::vector<Record> records(paths.size());
  std::vector<std::string> faults(paths.size());
  const auto read = [&](std::size_t index) {
    try {
      records[index] = read_record(paths[index], from_json);
    } catch (const InputError& error) {
      faults[index] = error.what();
    }
  };
  for_each_index(paths.size(), read, few_threads);
  for (const std::string& fault : faults) {
    if (!fault.empty()) damage.push_back(fault);
  }
  std::erase_if(records, [](const Record& record) { return record.id.empty(); });
  return records;
}

void remove_file(const fs::path& path) {
  std::error_code error;
  fs::remove(path, error);
  require_no_error(error, "remove", path);
}

// The faults from `first_note` on are those of notes.
void require_notes(const History& history, std::size_t first_note, const fs::path& runs) {
  if (first_note < history.damage.size()) {
    throw InputError(history.damage[first_note] +
                     "\nThis note may pin, accept or exclude a run. Mend the file, or delete it.");
  }
  for (const HistoryNote& note : history.notes) {
    const fs::path path = runs / (note.run + ".json");
    std::error_code ignored;
    if (note.kind == NoteKind::pin && fs::exists(path, ignored) &&
        std::ranges::count(history.runs, note.run, &StoredRun::id) == 0) {
      throw InputError(
          printable(path.string()) +
          " is pinned, and cannot be read. Mend the file, or delete it and pin another run.");
    }
  }
}

// Files with different cases that were added under one commit are one run.
void join_parts(History& history) {
  std::map<std::string, std::size_t> commits;
  std::vector<std::vector<CaseNames>> groups;
  for (StoredRun& run : history.runs) {
    const std::size_t group = run.commit_was_given
                                  ? commits.try_emplace(run.commit, groups.size()).first->second
                                  : groups.size();
    (group < groups.size() ? groups[group] : groups.emplace_back())
        .push_back(names_of(run.context, run.cases));
  }
  align_names(groups);

  std::vector<StoredRun> whole;
  for (StoredRun& run : history.runs) {
    const auto takes_it = [&](StoredRun& earlier) {
      return earlier.commit_was_given && earlier.commit == run.commit && join_runs(earlier, run);
    };
    const auto taker = run.commit_was_given ? std::ranges::find_if(whole, takes_it) : whole.end();
    if (taker == whole.end()) {
      whole.push_back(std::move(run));
      continue;
    }
    for (HistoryNote& note : history.notes) {
      if (note.run == run.id) note.run = taker->id;
    }
  }
  history.runs = std::move(whole);
}

}  // namespace

HistoryStore::HistoryStore(const fs::path& directory)
    : runs_(directory / "runs"), notes_(directory / "notes") {
  std::error_code ignored;
  if (directory.empty() ||
      (fs::exists(directory, ignored) && !fs::is_directory(directory, ignored))) {
    throw InputError(fmt::format("'{}' is not a directory. The history's directory comes first.",
                                 printable(directory.string())));
  }
}

History HistoryStore::read(Need need) const {
  History history;
  history.runs = read_records(runs_, run_from_json, history.damage);
  const std::size_t damaged_runs = history.damage.size();
  history.notes = read_records(notes_, note_from_json, history.damage);
  if (need == Need::every_note) require_notes(history, damaged_runs, runs_);
  for (std::string& damage : history.damage)
    warn(damage.insert(0, "Left out an unreadable file: "));
  std::ranges::sort(history.runs, {}, [](const StoredRun& run) {
    return std::tie(run.date, run.written_ns, run.id);
  });
  std::ranges::sort(history.notes, {},
                    [](const HistoryNote& note) { return std::tie(note.written_ns, note.id); });
  join_parts(history);
  return history;
}

std::optional<StoredRun> HistoryStore::add(const StoredRun& run) const {
  const fs::path path = runs_ / (run.id + ".json");
  if (create_file(path, run_to_json(run))) return std::nullopt;
  try {
    return read_record(path, run_from_json);
  } catch (const InputError& error) {
    throw InputError(fmt::format(
        "{}\nThat file is this report's. Delete it, and add the report again.", error.what()));
  }
}

void HistoryStore::add(const HistoryNote& note) const {
  create_file(notes_ / (note.id + ".json"), note_to_json(note));
}

void HistoryStore::remove(const StoredRun& run) const {
  for (const std::string& id : run.joined_ids) remove_file(runs_ / (id + ".json"));
  remove_file(runs_ / (run.id + ".json"));
}

void HistoryStore::remove(const HistoryNote& note) const {
  remove_file(notes_ / (note.id + ".json"));
}

void HistoryStore::sweep() const {
  // A younger draft may belong to a writer that is still at work.
  const auto stale = fs::file_time_type::clock::now() - std::chrono::hours(24);
  for (const fs::path& folder : {runs_, notes_}) {
    for (const fs::path& path : files_in(folder)) {
      std::error_code gone;
      if (is_hidden(path) && path.extension() == ".tmp" &&
          fs::last_write_time(path, gone) < stale && !gone) {
        remove_file(path);
      }
    }
  }
}

}  // namespace warpgauge
