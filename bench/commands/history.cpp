// `warpgauge history`: keep runs, judge a report against them, and find the steps.
#include "analyze/history.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <memory>
#include <set>

#include "analyze/history_check.hpp"
#include "cli/command.hpp"
#include "cli/keep_inputs.hpp"
#include "cli/output.hpp"
#include "cli/verdict_options.hpp"
#include "core/numbers.hpp"
#include "core/text.hpp"
#include "core/timestamp.hpp"
#include "render/history_document.hpp"
#include "render/history_html.hpp"
#include "render/history_json.hpp"
#include "render/markdown.hpp"
#include "report/load.hpp"

namespace warpgauge {
namespace {

struct HistoryArguments {
  std::string directory;
  std::vector<std::string> reports;
  std::string report;
  std::string run;
  std::string reason;
  std::string filter;
  std::optional<std::string> commit;
  std::optional<std::string> date;
  std::optional<std::string> keep;
  bool list_runs = false;
  bool undo = false;
  bool dry_run = false;
  VerdictOptions verdict;
};

void say(const std::string& line) { write_result("", printable(line) + '\n'); }

std::optional<std::string> read_date(const std::optional<std::string>& text, const char* option) {
  if (!text) return std::nullopt;
  if (std::optional<std::string> date = utc_timestamp(*text)) return date;
  throw InputError(fmt::format("{}: '{}' is not a date such as 2026-01-31 or 2026-01-31T09:30:00Z",
                               option, printable(*text)));
}

History read_history(const HistoryStore& store) {
  History history = store.read();
  for (const std::string& damage : history.damage) warn(damage);
  return history;
}

HistoryStore existing_store(const std::string& directory) {
  std::error_code ignored;
  if (std::filesystem::exists(directory, ignored)) return HistoryStore(directory);
  throw InputError(fmt::format("there is no history at {}. `warpgauge history add` starts one.",
                               printable(directory)));
}

ExitCode add(const HistoryArguments& arguments) {
  const HistoryStore store(arguments.directory);
  const std::optional<std::string> date = read_date(arguments.date, "--date");
  std::vector<StoredRun> runs;  // every report is read before one is added
  for (const std::string& source : arguments.reports) {
    for (const auto& [path, report] : load_reports(source)) {
      if (report.cases.empty()) throw InputError(printable(path.string()) + " has no cases to add");
      runs.push_back(stored_run(report, arguments.commit, date));
    }
  }
  for (const StoredRun& run : runs) {
    const std::optional<StoredRun> earlier = store.add(run);
    say(earlier ? "Already there as run " + run_label(*earlier) : "Added run " + run_label(run));
  }
  return ExitCode::fine;
}

ExitCode check(const HistoryArguments& arguments) {
  CompareOptions options = read_verdict_options(arguments.verdict);
  options.filter = name_filter(arguments.filter);
  const HistoryStore store(arguments.directory);
  require_input_kept(arguments.verdict.out, arguments.report);
  const Report report = load_report(arguments.report);
  const Comparison comparison = check_against_history(read_history(store), report, options,
                                                      {arguments.directory, arguments.report});
  return write_verdict(arguments.verdict, {&comparison, 1});
}

std::string render(const Trends& trends, const HistoryArguments& arguments) {
  const std::string& format = arguments.verdict.format;
  if (format == "html") return history_html(trends);
  if (format == "json") return history_json(trends);
  if (arguments.list_runs) {
    return format == "text" ? text_table(runs_table(trends)) : markdown_table(runs_table(trends));
  }
  const Document document = history_document(trends);
  return format == "text" ? document_text(document) : document_markdown(document);
}

ExitCode show(const HistoryArguments& arguments) {
  require_input_kept(arguments.verdict.out, arguments.verdict.policy.file.value_or(""));
  const Policy policy = read_policy(arguments.verdict.policy);
  const NameFilter wanted = name_filter(arguments.filter);
  const History history = read_history(existing_store(arguments.directory));
  write_result(arguments.verdict.out, render(find_trends(history, policy, wanted), arguments));
  return ExitCode::fine;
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

template <NoteKind kind>
ExitCode annotate(const HistoryArguments& arguments) {
  if (kind != NoteKind::pin && !arguments.undo && trim(arguments.reason).empty()) {
    throw InputError(
        "say why with --reason TEXT. It is kept with the run, for whoever looks later.");
  }
  constexpr std::array done{"Accepted the step at", "Excluded", "Pinned"};
  const HistoryStore store = existing_store(arguments.directory);
  const History history = read_history(store);
  for (const StoredRun* run : find_runs(history, arguments.run, kind == NoteKind::exclude)) {
    if (arguments.undo) {
      undo_notes(kind, store, history, *run);
      continue;
    }
    const auto excludes_run = [&](const HistoryNote& note) {
      return note.kind == NoteKind::exclude && note.run == run->id;
    };
    if (kind == NoteKind::pin && std::ranges::any_of(history.notes, excludes_run)) {
      throw InputError(printable("run " + run_label(*run) + " is excluded. Pin another."));
    }
    store.add(history_note(kind, run->id, arguments.reason, arguments.filter));
    say(fmt::format("{} run {}", done.at(static_cast<std::size_t>(kind)), run_label(*run)));
  }
  return ExitCode::fine;
}

ExitCode prune(const HistoryArguments& arguments) {
  if (!arguments.keep && !arguments.date) {
    throw InputError("say what to keep, with --keep N or --before DATE.");
  }
  const Retention retention{arguments.keep ? parse_count(*arguments.keep, "--keep", 1) : 0,
                            read_date(arguments.date, "--before")};
  const HistoryStore store = existing_store(arguments.directory);
  const History history = read_history(store);
  std::set<std::string> pruned;
  for (const StoredRun* run : prunable_runs(history, retention)) {
    pruned.insert(run->id);
    if (arguments.dry_run) {
      say("Would remove run " + run_label(*run));
    } else {
      store.remove(*run);
    }
  }
  if (!arguments.dry_run) {
    for (const HistoryNote& note : history.notes) {
      if (pruned.contains(note.run)) store.remove(note);
    }
    store.sweep();
  }
  say(fmt::format("{} {} of {}", arguments.dry_run ? "Would remove" : "Removed", pruned.size(),
                  count_of(history.runs.size(), "run")));
  return ExitCode::fine;
}

Command describe() {
  const auto shared = std::make_shared<HistoryArguments>();
  HistoryArguments& to = *shared;
  const auto subcommand = [&](const char* name, const char* summary, const std::string& example,
                              ExitCode (*action)(const HistoryArguments&),
                              std::vector<Option> options) {
    options.insert(options.begin(),
                   {"DIR", "", "The history's directory", &to.directory, {}, true});
    return Command{name,
                   summary,
                   {fmt::format("warpgauge history {} history/ {}", name, example)},
                   std::move(options),
                   [shared, action] { return action(*shared); }};
  };
  const Option run{"RUN", "", "A run's id, a commit, or `latest`", &to.run, {}, true};
  const Option reason{"--reason", "TEXT", "Why; it is kept with the run", &to.reason};
  const Option undo{"--undo", "", "Take this back from the run", &to.undo};
  const Option filter{"--filter", "REGEX", "Only the cases whose names match", &to.filter};

  std::vector<Option> check_options{{"REPORT", "", "The report to judge", &to.report, {}, true},
                                    filter};
  add_verdict_options(check_options, to.verdict);
  std::vector<Option> show_options{
      filter,
      {"--runs", "", "List every run instead of the steps", &to.list_runs},
      {"--format",
       "FORMAT",
       "html has trend charts",
       &to.verdict.format,
       {"text", "markdown", "json", "html"}},
      out_option(&to.verdict.out)};
  add_policy_options(show_options, to.verdict.policy);

  return {
      .name = "history",
      .summary = "Keep runs over time, judge a report against them, and find the steps",
      .examples = {"warpgauge history check history/ report.json",
                   "warpgauge history add history/ report.json --commit \"$(git rev-parse HEAD)\""},
      .subcommands = {
          subcommand("add", "Keep reports, each as a run", "report.json --commit 9f8e7d6", add,
                     {{"REPORT", "", "Reports, or directories of them", &to.reports, {}, true},
                      {"--commit", "SHA", "What was measured (default: the report's)", &to.commit},
                      {"--date", "DATE", "Its place in time (default: the report's)", &to.date}}),
          subcommand("check", "Judge a report against the recent runs and the pinned one",
                     "report.json --format markdown", check, check_options),
          subcommand("show", "Find the steps, and the commit or driver at each",
                     "--format html --out trends.html", show, show_options),
          subcommand("accept", "Make the step at a run the new normal",
                     "9f8e7d6 --reason 'Compensated summation'", annotate<NoteKind::accept>,
                     {run, reason, filter, undo}),
          subcommand("exclude", "Set a bad run aside", "latest --reason 'The GPU was shared'",
                     annotate<NoteKind::exclude>, {run, reason, undo}),
          subcommand("pin", "Judge against this run too, so that slow drift is caught", "latest",
                     annotate<NoteKind::pin>, {run, reason, undo}),
          subcommand("prune", "Remove old runs, but none that is pinned or accepted", "--keep 500",
                     prune,
                     {{"--keep", "N", "Keep the newest N runs of each GPU model", &to.keep},
                      {"--before", "DATE", "Remove only runs from before this date", &to.date},
                      {"--dry-run", "", "Say what would be removed", &to.dry_run}})}};
}

const CommandRegistrar registrar(80, describe);

}  // namespace
}  // namespace warpgauge
