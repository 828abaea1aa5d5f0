#include "run/run.hpp"

#include <fmt/format.h>
#include <glob.h>

#include <chrono>
#include <thread>

#include "base/console.hpp"
#include "base/input/timestamp.hpp"
#include "base/text.hpp"
#include "report/out_template.hpp"
#include "run/edge_cases/checks.hpp"
#include "run/interrupt.hpp"
#include "run/session.hpp"

namespace warpgauge {
namespace {

// With the time in it, a run never replaces an earlier one unless it is told to.
std::string out_template(const RunRequest& request, bool several_devices) {
  if (request.out && request.out->empty()) throw InputError("--out: the file name is empty.");
  return request.out.value_or(several_devices ? "warpgauge-{driver}-{date}-{time}-{uuid}.json"
                                              : "warpgauge-{driver}-{date}-{time}.json");
}

std::string worker_options(const RunRequest& request) {
  return (request.worker.empty() ? "" : " --worker " + shell_word(request.worker)) +
         (request.python ? " --python " + shell_word(*request.python) : "") +
         (request.driver ? " --driver " + shell_word(*request.driver) : "");
}

// A name with the time in it is never one that another run has taken, even in the same second.
ExitCode measure_afresh(const DeviceRun& run, Report blank, const std::string& pattern) {
  for (;; std::this_thread::sleep_for(std::chrono::milliseconds(200))) {
    throw_if_interrupted();
    blank.started_at = utc_timestamp_now();
    const std::string out = expand_out_template(pattern, blank);
    require_report_path(out);
    if (pattern.find("{time}") == std::string::npos || claim_report_name(out)) {
      return measure_and_save(run, {std::move(blank)}, out);
    }
  }
}

// The report whose journal is the one that the template leads to.
std::string unfinished_report(const std::string& pattern) {
  const std::string suffix = journal_path("").string();
  glob_t found{};
  std::vector<std::string> reports;
  if (::glob((out_template_glob(pattern) + suffix).c_str(), 0, nullptr, &found) == 0) {
    reports.assign(found.gl_pathv, found.gl_pathv + found.gl_pathc);
  }
  ::globfree(&found);
  for (std::string& report : reports) report.resize(report.size() - suffix.size());
  if (reports.size() == 1) return reports[0];
  if (reports.empty()) {
    throw InputError(
        fmt::format("--resume: there is no {}{}, so that run finished or never started.",
                    printable(pattern), suffix));
  }
  throw InputError(fmt::format("--resume: several runs are unfinished. Give one as --out: {}.",
                               printable(join(reports, ", "))));
}

void require_same_options(const OptionTexts& started, const OptionTexts& given) {
  for (const auto& [name, text] : given) {
    const auto before = started.find(name);
    if (name == "device" || (before != started.end() && before->second == text)) continue;
    throw InputError(
        fmt::format("--resume: the run was started {} --{}{}. Leave the option out; a resumed run "
                    "keeps its own.",
                    before == started.end() ? "without" : "with", name,
                    before == started.end() ? "" : " '" + printable(before->second) + "'"));
  }
}

}  // namespace

ExitCode start_run(const RunRequest& request) {
  catch_interrupts();
  const RunOptions options = parse_run_options(request.options);
  expand_out_template(out_template(request, false), {});  // a misspelt placeholder shows now
  const Worker worker(request.worker,
                      {options.jit, driver_folder(request.driver), {}, request.python});
  const Selection cases = worker.plan(options);
  const std::vector<Target> targets = worker.targets(options);
  const std::string pattern = out_template(request, targets.size() > 1);
  if (targets.size() > 1 && pattern.find("{uuid}") == std::string::npos) {
    throw InputError(fmt::format("--out: {} GPUs would share one file. Put {{uuid}} in the name.",
                                 targets.size()));
  }
  if (options.sanitize) find_sanitizer();
  const Timer timer = choose_timer(options, targets);
  const auto measure = [&](const Target& target) {
    const Testbed testbed{worker, target, options, timer};
    return measure_afresh({testbed, request.present, worker_options(request)},
                          testbed.blank_report(cases), pattern);
  };
  if (targets.size() == 1) return measure(targets[0]);

  // One GPU at a time, since GPUs share their host's power, cooling and cores. A bad one costs
  // only its own report.
  ExitCode code = ExitCode::fine;
  for (const Target& target : targets) {
    try {
      code = most_urgent(code, measure(target));
    } catch (const Error& error) {
      if (error.code() != ExitCode::no_gpu) throw;
      warn(fmt::format("GPU {}: {}", target.index, error.what()));
      code = most_urgent(code, ExitCode::no_verdict);
    }
  }
  return code;
}

ExitCode resume_run(const RunRequest& request) {
  catch_interrupts();
  const std::string out = unfinished_report(out_template(request, false));
  JournalContent so_far = read_journal(journal_path(out));
  Report& started = so_far.blank;
  OptionTexts given = given_texts(request.options);
  require_same_options(started.options, given);
  require_writable(out);

  // The GPU is known by its UUID, since its index can change.
  given.try_emplace("device", started.device.kind == Backend::cpu ? "cpu" : "all");
  given.insert(started.options.begin(), started.options.end());
  const RunOptions options = parse_run_options({given});
  const Worker worker(request.worker,
                      {options.jit, driver_folder(request.driver), {}, request.python});
  std::vector<std::string> conflicts;
  for (const Target& target : worker.targets(options)) {
    const Testbed testbed{worker, target, options, started.timer};
    const Report now = testbed.blank_report({});
    if (conflicts.empty() || now.device.uuid == started.device.uuid)
      conflicts = resume_conflicts(started, now);
    if (!conflicts.empty()) continue;
    if (started.timer == Timer::kernel && !target.entry.timer_problem.empty()) {
      conflicts = {"its kernel timer is gone. " + printable(target.entry.timer_problem)};
      break;
    }
    if (now.boot != started.boot) started.boot.clear();
    return measure_and_save({testbed, request.present, worker_options(request)}, so_far, out);
  }
  throw InputError(fmt::format("cannot resume {}: {}. Run again without --resume.", printable(out),
                               join(conflicts, "; ")));
}

}  // namespace warpgauge
