#include "run/measured_run.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <optional>

#include "base/console.hpp"
#include "base/files.hpp"
#include "base/text.hpp"
#include "report/load.hpp"
#include "report/report_json.hpp"
#include "run/device_lock.hpp"
#include "run/edge_cases/checks.hpp"
#include "run/interrupt.hpp"
#include "run/progress.hpp"
#include "run/session.hpp"

namespace warpgauge {
namespace {

namespace fs = std::filesystem;

std::string resume_options(const DeviceRun& run, const std::string& out) {
  return "--resume --out " + shell_word(out) + run.worker_options;
}

std::optional<Report> report_at(const fs::path& path) {
  try {
    return parse_report(path, read_file(path));
  } catch (const InputError&) {
    return std::nullopt;
  }
}

// Under a name of its own, where it can still be resumed. The caller has locked its journal.
void keep_unfinished_run(const DeviceRun& run, const std::string& out) {
  const std::string lines = read_file(journal_path(out), UINT64_MAX);
  if (std::ranges::count(lines, '\n') < 2) return;  // it measured nothing
  const fs::path spare = spare_name(out);
  write_file(journal_path(spare), lines);
  const std::optional<Report> earlier = report_at(out);
  std::error_code ignored;
  fs::rename(earlier && !earlier->complete ? out : out + ".partial", spare, ignored);
  warn(printable(fmt::format("an unfinished run of {} is kept as {}. To finish it, run with {}",
                             out, spare.string(), resume_options(run, spare))));
}

void open_journal(std::optional<Journal>& journal, const DeviceRun& run,
                  const JournalContent& so_far, const std::string& out) {
  const bool is_new = so_far.intact_bytes == 0;
  journal.emplace(journal_path(out), is_new);
  if (is_new) keep_unfinished_run(run, out);
  journal->cut_to(so_far.intact_bytes);
  if (!is_new) return;
  journal->start(so_far.blank);
  if (journal->problem().empty()) return;
  journal->remove();  // a disk that cannot take the list of cases cannot take the report
  throw InputError(journal->problem());
}

// Measurements are dear, so a report that does not fit where it was asked for goes elsewhere.
void save(const std::string& out, const Report& report) {
  try {
    write_report(out, report);
  } catch (const InputError& error) {
    std::error_code ignored;
    const fs::path spare =
        fs::temp_directory_path(ignored) / fmt::format("warpgauge-rescued-{}.json", ::getpid());
    try {
      write_file(spare, report_to_json(report));
    } catch (const InputError&) {
      throw error;
    }
    throw InputError(fmt::format("{}. The report is saved as {} instead.", error.what(),
                                 printable(spare.string())));
  }
}

bool holds_complete_report(const fs::path& path) {
  const std::optional<Report> earlier = report_at(path);
  return earlier && earlier->complete && exit_code_of(*earlier) != ExitCode::no_verdict;
}

}  // namespace

ExitCode measure_and_save(const DeviceRun& run, const JournalContent& so_far,
                          const std::string& out) {
  const auto& [worker, target, options, timer] = run.testbed;
  // The journal comes first: it refuses a second run on the same file before that run waits.
  const bool streams = out == "-" || is_stream(out);
  std::optional<Journal> journal;
  if (!streams) open_journal(journal, run, so_far, out);
  const DeviceLock turn(target, inform);
  const auto start = std::chrono::steady_clock::now();

  Progress progress(so_far.blank.software.code == "ptx");
  Session session(run.testbed, so_far.blank,
                  {.on_record =
                       [&](const Message& message) {
                         if (journal) journal->add(message);
                         if (message.result) progress.count_one();
                       },
                   .on_tick = [&](const std::string& name) { progress.show(name); }});
  for (const Message& message : so_far.messages) session.record(message);
  for (const CaseResult& failure : failures_in_checks(run.testbed, session.report())) {
    session.record({.result = failure});
    if (journal) journal->add({.result = failure});
  }
  inform(printable(fmt::format("{} {}.", so_far.messages.empty() ? "Measuring" : "Resuming",
                               worker.external() ? worker.path().string()
                                                 : count_of(so_far.blank.cases.size(), "case") +
                                                       " on " + target.entry.device.name)));
  for (std::uint64_t round = 0; round < so_far.blank.rounds; ++round) {
    progress.start_round(round, so_far.blank.rounds, session.remaining());
    if (!session.measure_round(round)) break;
  }
  progress.clear();

  Report report = session.finished_report();
  const std::chrono::duration<double> took = std::chrono::steady_clock::now() - start;
  report.wall_seconds = std::round(took.count() * 1e3) / 1e3;
  // A device that never worked is no reason to replace an earlier report with an empty one.
  if (!session.device_problem().empty() && report.conditions.empty()) {
    if (journal) journal->remove();
    throw Error(ExitCode::no_gpu, "no usable GPU. " + session.device_problem());
  }
  const std::string partial = out + ".partial";
  const bool is_lesser = !report.complete || exit_code_of(report) == ExitCode::no_verdict;
  const bool set_aside = !streams && is_lesser && holds_complete_report(out);
  save(set_aside ? partial : out, report);
  if (std::error_code ignored; !streams && !is_lesser && !holds_measurements(partial, &report))
    fs::remove(partial, ignored);
  if (journal && report.complete) journal->remove();

  run.present(report, out == "-" || out == "/dev/stdout");
  suggest_sanitizer(worker, options, report);
  if (!session.device_problem().empty()) warn("the run ended early. " + session.device_problem());
  if (set_aside)
    warn(printable(out) + " is a complete report from an earlier run, and stays as it is.");
  if (!streams) inform("Report: " + printable(set_aside ? partial : out));
  if (journal && !report.complete) {
    if (!journal->problem().empty()) warn(journal->problem());
    inform(printable("To finish it, run again with " + resume_options(run, out)));
  }
  return interrupt_signal() != 0 ? interrupted_by(interrupt_signal()) : exit_code_of(report);
}

}  // namespace warpgauge
