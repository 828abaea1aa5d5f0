#include "tryout/program/program.hpp"

#include <fmt/format.h>
#include <sys/stat.h>

#include "base/mapped.hpp"
#include "base/text.hpp"
#include "run/edge_cases/checks.hpp"
#include "run/processes/toolkit.hpp"
#include "tryout/experiments/launch_style.hpp"

namespace warpgauge {
namespace {

bool has_piped_input() {
  struct stat status = {};
  return ::fstat(STDIN_FILENO, &status) == 0 &&
         (S_ISFIFO(status.st_mode) || S_ISREG(status.st_mode));
}

std::string ending_of(const ProgramRun& run, double timeout_s) {
  if (run.ending.kind != WorkerEvent::Kind::ended)
    return fmt::format("The program was stopped after {:g} s. --timeout allows it more.",
                       timeout_s);
  const std::string last = printable(split(trim(run.output), '\n').back().substr(0, 200));
  return fmt::format("The program {}.{}", run.ending.detail,
                     last.empty() ? "" : " Its last line: " + last);
}

// The first fault that the sanitizer sees in the program's own launches. No guess has a part in it.
std::string sanitize_program(const UserFile& file, const Variables& variables, double timeout_s,
                             Answer& answer) {
  const bool uses_shared = std::ranges::any_of(
      file.kernels(), [](const FoundKernel& each) { return each.behaviour.uses_shared; });
  try {
    for (const std::string tool : {"memcheck", "racecheck", "initcheck"}) {
      if (tool == "racecheck" && !uses_shared) continue;
      const auto findings = sanitize(tool, [&](std::vector<std::string> launcher) {
        // Findings are held back until the program waits for the GPU, and lost if it is stopped.
        launcher.insert(launcher.end(), {"--force-synchronization-limit", "1"});
        std::vector<TracedCall> calls;
        if (file.run(variables, 3 * timeout_s, calls, launcher).ending.kind ==
            WorkerEvent::Kind::ended)
          return true;
        answer.warnings.push_back("The program did not finish under " + tool +
                                  ". --timeout allows it more.");
        return false;
      });
      for (const std::string& finding : findings) {
        if (std::ranges::any_of(file.kernels(),
                                [&](const FoundKernel& each) { return each.is_fault(finding); }))
          return "compute-sanitizer found this in its own launches: " + finding;
      }
    }
  } catch (const SanitizerUnusable& error) {
    answer.warnings.push_back(capitalized(error.what()));
  }
  return "";
}

void say_what_never_ran(const HostFindings& findings, bool had_its_turn, Answer& answer) {
  std::set<std::string> idle;
  for (const KernelAnswer& each : answer.kernels) idle.insert(each.kernel.base_name);
  for (const KernelAnswer& each : answer.kernels) {
    if (findings.launches.contains(each.kernel.entry.symbol)) idle.erase(each.kernel.base_name);
  }
  if (idle.empty() || !answer.program_fault.empty()) return;
  const std::string names = join({idle.begin(), idle.end()}, " or ");
  if (had_its_turn && findings.launches.empty()) {
    answer.program_fault = fmt::format(
        "It never launches {}. A kernel runs only by a call such as {}<<<blocks, threads>>>(...).",
        names, *idle.begin());
  } else {
    answer.warnings.push_back("The program never launches " + names + '.');
  }
}

}  // namespace

std::map<std::string, std::uint64_t> run_as_written(const UserFile& file, const Target& target,
                                                    double timeout_s, Answer& answer) {
  if (file.source().reads_input && !has_piped_input()) {
    answer.warnings.emplace_back(
        "The program reads its input, so it was not run. Pipe that into `warpgauge try`.");
    return {};
  }
  if (const std::string problem = file.link(); !problem.empty()) {
    answer.warnings.push_back(fmt::format(
        "The program does not link, so it was not run: {}. NVCC_APPEND_FLAGS can name libraries.",
        problem));
    return {};
  }
  TracedProgram program{.limits = answer.limits,
                        .binary = Binary{parse_code_targets(
                            fmt::format("{0}+PTX", capability_name(file.built_for())), "--cc")},
                        .is_whole = file.is_traced_whole(),
                        .line_of = [&](const TracedCall& call) { return file.line_of(call); }};
  Variables variables;
  if (!target.entry.device.mig.value_or(false) && !target.entry.device.uuid.empty())
    variables["CUDA_VISIBLE_DEVICES"] = target.entry.device.uuid;
  const ProgramRun run = file.run(variables, timeout_s, program.calls);
  HostFindings findings = find_host_faults(program, mapped(answer.kernels, &KernelAnswer::kernel),
                                           mapped(answer.kernels, &KernelAnswer::guess));
  answer.program_ran = true;
  answer.program_fault = findings.fault;
  answer.warnings.insert(answer.warnings.end(), findings.warnings.begin(), findings.warnings.end());
  if (!run.ending.succeeded && findings.fault.empty())
    answer.warnings.push_back(ending_of(run, timeout_s));
  // One that fails before any CUDA call may only want arguments.
  const bool had_its_turn = run.ending.succeeded || !program.calls.empty();
  const bool has_ended = run.ending.kind == WorkerEvent::Kind::ended;
  if (has_ended && program.is_whole) say_what_never_ran(findings, had_its_turn, answer);
  if (has_ended && answer.program_fault.empty() && !file.source().reads_input &&
      !findings.reaches_host_memory && (!findings.launches.empty() || !program.is_whole) &&
      find_tool("compute-sanitizer"))
    answer.program_fault = sanitize_program(file, variables, timeout_s, answer);
  for (KernelAnswer& each : answer.kernels) {
    std::map<Doubt, std::string>& doubts = each.guess.doubts;
    const KernelUse& use = findings.uses[each.kernel.entry.symbol];
    if (use.has_more_dimensions)
      doubts[Doubt::dimensions] = "The program launches it in more than one dimension.";
    if (use.may_share_work)
      doubts[Doubt::shared_work] =
          "It may be that two launches share the work, since they read the same vector and one "
          "grid was rounded down.";
    if (!use.largest) continue;
    each.guess.binding->own_launch = use.largest;
    each.guess.last_pass = use.last_pass;
    if (use.largest->room / 2 >= use.largest->size)
      doubts.try_emplace(Doubt::count,
                         "The program's vectors are longer than the count that it passes.");
    doubts.erase(Doubt::single_step);
    if (findings.launches.at(each.kernel.entry.symbol) == 1 && program.is_whole) continue;
    doubts[Doubt::single_step] =
        "The program may launch it more than once, so one launch may be only a step.";
    if (!has_count(*each.guess.binding) && (use.varies || !program.is_whole))
      each.guess.binding->own_launch->size = 0;
  }
  return std::move(findings.launches);
}

}  // namespace warpgauge
