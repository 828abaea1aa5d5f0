// `warpgauge run`: sweep, validate, time, and write a report.
#include <fmt/core.h>
#include <glob.h>

#include <chrono>
#include <memory>
#include <thread>

#include "cli/keep_inputs.hpp"
#include "cli/measured_run.hpp"
#include "cli/output.hpp"
#include "cli/sweep_flags.hpp"
#include "core/text.hpp"
#include "core/timestamp.hpp"
#include "report/anonymize.hpp"
#include "report/out_template.hpp"
#include "supervise/interrupt.hpp"
#include "supervise/run_settings.hpp"

namespace warpgauge {
namespace {

struct RunFlags {
  SweepFlags sweep;
  std::string worker;
  std::optional<std::string> out;
  bool resume = false;
};

// With the time in it, a run never replaces an earlier one unless it is told to.
std::string out_template(const RunFlags& flags, bool several_devices) {
  if (flags.out && flags.out->empty()) throw InputError("--out: the file name is empty.");
  return flags.out.value_or(several_devices ? "warpgauge-{driver}-{date}-{time}-{uuid}.json"
                                            : "warpgauge-{driver}-{date}-{time}.json");
}

Report report_for(const Worker& worker, const Target& target, const OptionTexts& options,
                  const std::vector<CaseId>& cases) {
  Report report = blank_report(worker, target, options, cases);
  if (options.contains("anonymize")) anonymize(report);
  return report;
}

// A name with the time in it is never one that another run has taken, even in the same second.
ExitCode measure_afresh(const Worker& worker, const Target& target, Report blank,
                        const std::string& pattern) {
  for (;; std::this_thread::sleep_for(std::chrono::milliseconds(200))) {
    throw_if_interrupted();
    blank.started_at = utc_timestamp_now();
    const std::string out = expand_out_template(pattern, blank);
    if (out != "-") require_writable(out);
    if (pattern.find("{time}") == std::string::npos || claim_report_name(out)) {
      return measure_and_save(worker, target, {std::move(blank)}, out);
    }
  }
}

ExitCode start(const RunFlags& flags) {
  const OptionTexts options = flags.sweep.resolve();
  require_known_placeholders(out_template(flags, false));
  require_input_kept(flags.out.value_or(""), flags.sweep.file());
  const Worker worker(flags.worker, options.contains("jit"));
  require_input_kept(flags.out.value_or(""), worker.path());
  const std::vector<CaseId> cases = plan_cases(worker, options);
  const std::vector<Target> targets = worker.targets(options.at("device"));
  const std::string pattern = out_template(flags, targets.size() > 1);
  if (targets.size() > 1 && pattern.find("{uuid}") == std::string::npos) {
    throw InputError(fmt::format("--out: {} GPUs would share one file. Put {{uuid}} in the name.",
                                 targets.size()));
  }
  const auto measure = [&](const Target& target) {
    return measure_afresh(worker, target, report_for(worker, target, options, cases), pattern);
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

ExitCode resume(const RunFlags& flags) {
  const std::string out = unfinished_report(out_template(flags, false));
  JournalContent so_far = read_journal(journal_path(out));
  Report& started = so_far.blank;
  OptionTexts given = flags.sweep.given();
  require_same_options(started.options, given);
  require_writable(out);

  // The GPU is known by its UUID, since its index can change.
  const Worker worker(flags.worker, started.options.contains("jit"));
  given.try_emplace("device", started.device.kind == Backend::cpu ? "cpu" : "all");
  std::vector<std::string> conflicts;
  for (const Target& target : worker.targets(given["device"])) {
    const Report now = report_for(worker, target, started.options, {});
    if (conflicts.empty() || now.device.uuid == started.device.uuid)
      conflicts = resume_conflicts(started, now);
    if (!conflicts.empty()) continue;
    if (now.boot != started.boot) started.boot.clear();
    return measure_and_save(worker, target, so_far, out);
  }
  throw InputError(fmt::format("cannot resume {}: {}. Run again without --resume.", printable(out),
                               join(conflicts, "; ")));
}

Command describe() {
  const auto flags = std::make_shared<RunFlags>();
  std::vector<Option> options = flags->sweep.options();
  options.insert(options.end(),
                 {
                     worker_option(&flags->worker),
                     {"--out", "FILE",
                      "The JSON report; - for standard output. It may hold {host}, {gpu}, {uuid}, "
                      "{driver}, {date} and {time} (default warpgauge-{driver}-{date}-{time}.json)",
                      &flags->out},
                     {"--resume", "", "Finish the run that was writing --out", &flags->resume},
                 });
  return {.name = "run",
          .summary = "Sweep, validate, time, and write a report",
          .examples = {"warpgauge run --preset quick",
                       "warpgauge run --ops sum --types f32,f16 --sizes 2^10..2^28 --out sum.json",
                       "warpgauge run --variants tuned --sizes 2^24 --blocks 256,512 --items 1,2,4",
                       "warpgauge run --device all --out 'reports/{host}-{uuid}.json'",
                       "warpgauge run --device cpu --preset quick"},
          .options = options,
          .run = [flags] {
            catch_interrupts();
            return flags->resume ? resume(*flags) : start(*flags);
          }};
}

const CommandRegistrar registrar(10, describe);

}  // namespace
}  // namespace warpgauge
