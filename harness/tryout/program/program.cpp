#include "tryout/program/program.hpp"

#include <fmt/format.h>
#include <sys/stat.h>

#include "base/mapped.hpp"
#include "base/text.hpp"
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
  const bool had_its_turn = run.ending.succeeded ||
                            (run.ending.kind == WorkerEvent::Kind::ended && !program.calls.empty());
  say_what_never_ran(findings, had_its_turn, answer);
  for (KernelAnswer& each : answer.kernels) {
    const auto own = findings.own_launches.find(each.kernel.entry.symbol);
    if (own == findings.own_launches.end()) continue;
    each.guess.binding->own_launch = own->second;
    if (each.guess.doubt.empty() && own->second.room / 2 >= own->second.size)
      each.guess.doubt = "The program's vectors are longer than the count that it passes.";
    if (findings.launches.at(own->first) == 1) continue;
    if (each.guess.doubt.empty())
      each.guess.doubt =
          "The program launches it more than once, so one launch may be only a step.";
    if (!has_count(*each.guess.binding)) each.guess.binding->own_launch->size = 0;
  }
  return std::move(findings.launches);
}

}  // namespace warpgauge
