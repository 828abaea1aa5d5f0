#include "history/edit.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "base/console.hpp"
#include "base/errors.hpp"
#include "base/input/timestamp.hpp"
#include "base/text.hpp"
#include "report/load.hpp"

namespace warpgauge {
namespace {

void say(const std::string& line) { write_result("", printable(line) + '\n'); }

bool is_in_the_future(const StoredRun& run) {
  return day_of(run.date) > day_of(utc_timestamp_now());
}

void undo_notes(NoteKind kind, const HistoryStore& store, const History& history,
                const StoredRun& run) {
  std::uint64_t removed = 0;
  for (const HistoryNote& note : history.notes) {
    if (note.kind != kind || note.run != run.id) continue;
    store.remove(note);
    ++removed;
  }
  say(fmt::format("Removed {} from run {}",
                  count_of(removed, fmt::format("{} note", name_of(kind))), run_label(run)));
}

}  // namespace

void add_runs(const HistoryStore& store, const std::vector<std::string>& sources,
              const std::optional<std::string>& commit, const std::optional<std::string>& date) {
  std::vector<StoredRun> runs;  // every report is read before one is added
  for (const std::string& source : sources) {
    for (const auto& [path, report] : load_reports(source)) {
      if (report.cases.empty()) throw InputError(printable(path.string()) + " has no cases to add");
      runs.push_back(stored_run(report, commit, date));
    }
  }
  for (const StoredRun& run : runs) {
    if (is_in_the_future(run)) {
      warn(
          printable(fmt::format("run {} is dated in the future, so it will stay `latest`. If that "
                                "is wrong, add it with --date.",
                                run_label(run))));
    }
    const std::optional<StoredRun> earlier = store.add(run);
    say(earlier ? "Already there as run " + run_label(*earlier) : "Added run " + run_label(run));
  }
}

void annotate_runs(const HistoryStore& store, const std::string& name, const HistoryNote& asked,
                   bool undo) {
  constexpr std::array done{"Accepted the step at", "Excluded", "Pinned"};
  const NoteKind kind = asked.kind;
  const History history = store.read();
  for (const StoredRun* run : find_runs(history, name, kind == NoteKind::exclude)) {
    if (const StoredRun& added =
            *std::ranges::max_element(history.runs, {}, &StoredRun::written_ns);
        name == "latest" && is_in_the_future(*run) && &added != run) {
      warn(
          printable(fmt::format("`latest` is run {}, which is dated in the future. The one added "
                                "last is {}; if you meant it, use --undo and name it.",
                                run_label(*run), run_label(added))));
    }
    if (undo) {
      undo_notes(kind, store, history, *run);
      continue;
    }
    const auto excludes_run = [&](const HistoryNote& note) {
      return note.kind == NoteKind::exclude && note.run == run->id;
    };
    if (kind == NoteKind::pin && std::ranges::any_of(history.notes, excludes_run)) {
      throw InputError(printable("run " + run_label(*run) + " is excluded. Pin another."));
    }
    store.add(history_note(kind, run->id, asked.reason, asked.filter));
    say(fmt::format("{} run {}", done.at(static_cast<std::size_t>(kind)), run_label(*run)));
  }
}

void prune_runs(const HistoryStore& store, const Retention& retention, bool dry_run) {
  const History history = store.read(HistoryStore::Need::every_note);
  std::set<std::string> pruned;
  for (const StoredRun* run : prunable_runs(history, retention)) {
    pruned.insert(run->id);
    if (dry_run) {
      say("Would remove run " + run_label(*run));
    } else {
      store.remove(*run);
    }
  }
  if (!dry_run) {
    for (const HistoryNote& note : history.notes) {
      if (pruned.contains(note.run)) store.remove(note);
    }
    store.sweep();
  }
  say(fmt::format("{} {} of {}", dry_run ? "Would remove" : "Removed", pruned.size(),
                  count_of(history.runs.size(), "run")));
}

}  // namespace warpgauge
