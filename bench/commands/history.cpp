// `warpgauge history`: keep runs, judge a report against them, and find the steps.
#include <fmt/format.h>

#include <memory>

#include "base/console.hpp"
#include "base/input/numbers.hpp"
#include "base/input/timestamp.hpp"
#include "base/text.hpp"
#include "cli/command.hpp"
#include "cli/verdict_options.hpp"
#include "history/edit.hpp"
#include "history/history.hpp"
#include "render/views/history/view.hpp"
#include "report/save.hpp"

namespace warpgauge {
namespace {

struct HistoryArguments {
  std::string directory;
  std::vector<std::string> reports;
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
  Output shown;
};

std::optional<std::string> read_date(const std::optional<std::string>& text, const char* option) {
  if (!text) return std::nullopt;
  if (std::optional<std::string> date = utc_timestamp(*text)) return date;
  throw InputError(fmt::format("{}: '{}' is not a date such as 2026-01-31 or 2026-01-31T09:30:00Z",
                               option, printable(*text)));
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
  add_runs(store, arguments.reports, arguments.commit, date);
  return ExitCode::fine;
}

ExitCode check(const HistoryArguments& arguments) {
  CompareOptions options = read_verdict_options(arguments.verdict);
  options.filter = name_filter(arguments.filter);
  const Comparison comparison = check_files(arguments.directory, arguments.reports, options);
  return write_verdict(arguments.verdict, std::vector{comparison});
}

ExitCode show(const HistoryArguments& arguments) {
  const Policy policy = read_policy(arguments.verdict.policy);
  const NameFilter wanted = name_filter(arguments.filter);
  const History history = existing_store(arguments.directory).read();
  const Trends trends = find_trends(history, policy, wanted);
  if (!arguments.filter.empty() && std::ranges::all_of(trends.series, [](const SeriesTrends& each) {
        return each.cases.empty() && each.failing.empty();
      }))
    warn("--filter '" + printable(arguments.filter) + "' matches no case of this history.");
  write_output(arguments.shown.path,
               render_history(trends, arguments.shown.format(), arguments.list_runs));
  return ExitCode::fine;
}

template <NoteKind kind>
ExitCode annotate(const HistoryArguments& arguments) {
  if (kind != NoteKind::pin && !arguments.undo && trim(arguments.reason).empty()) {
    throw InputError(
        "say why with --reason TEXT. It is kept with the run, for whoever looks later.");
  }
  annotate_runs(existing_store(arguments.directory), arguments.run,
                {.kind = kind, .reason = arguments.reason, .filter = arguments.filter},
                arguments.undo);
  return ExitCode::fine;
}

ExitCode prune(const HistoryArguments& arguments) {
  if (!arguments.keep && !arguments.date) {
    throw InputError("say what to keep, with --keep N or --before DATE.");
  }
  const Retention retention{arguments.keep ? parse_count(*arguments.keep, "--keep", 1) : 0,
                            read_date(arguments.date, "--before")};
  prune_runs(existing_store(arguments.directory), retention, arguments.dry_run);
  return ExitCode::fine;
}

Command describe_history() {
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

  std::vector<Option> check_options{{"REPORT",
                                     "",
                                     "The report to judge, or several files with different cases",
                                     &to.reports,
                                     {},
                                     true},
                                    filter};
  add_verdict_options(check_options, to.verdict);
  std::vector<Option> show_options{
      filter,
      {"--runs", "", "List every run instead of the steps", &to.list_runs},
      to.shown.format_option("html has trend charts", {Format::text, Format::markdown, Format::json,
                                                       Format::html, Format::csv}),
      out_option(&to.shown.path)};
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
          subcommand("check", "Judge a report against the best level that has lasted",
                     "report.json --format markdown", check, check_options),
          subcommand("show", "Find the steps, and the commit or driver at each",
                     "--format html --out trends.html", show, show_options),
          subcommand("accept", "Make the step at a run the new normal",
                     "9f8e7d6 --reason 'Compensated summation'", annotate<NoteKind::accept>,
                     {run, reason, filter, undo}),
          subcommand("exclude", "Set a bad run aside", "latest --reason 'The GPU was shared'",
                     annotate<NoteKind::exclude>, {run, reason, undo}),
          subcommand("pin", "Judge against this one run too", "latest", annotate<NoteKind::pin>,
                     {run, reason, undo}),
          subcommand("prune", "Remove old runs, but none that a check rests on", "--keep 500",
                     prune,
                     {{"--keep", "N", "Keep the newest N runs of each GPU model", &to.keep},
                      {"--before", "DATE", "Remove only runs from before this date", &to.date},
                      {"--dry-run", "", "Say what would be removed", &to.dry_run}})}};
}

const CommandRegistrar history_registrar(80, describe_history);

}  // namespace
}  // namespace warpgauge
