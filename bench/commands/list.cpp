// `warpgauge list`: the cases that `run` would measure.
#include <fmt/format.h>

#include <memory>
#include <unordered_map>

#include "base/console.hpp"
#include "base/text.hpp"
#include "cli/sweep_flags.hpp"
#include "launch/capability.hpp"
#include "report/save.hpp"
#include "run/processes/worker.hpp"

namespace warpgauge {
namespace {

struct ListFlags {
  GivenOptions sweep;
  std::string worker;
  std::optional<std::string> python;
  std::optional<std::string> capability;
  std::string out;
};

ExitCode list(const ListFlags& flags) {
  const RunOptions options = parse_run_options(flags.sweep);
  if (flags.capability) {
    limits_of(parse_capability(*flags.capability, "--cc"));  // refuses one that is not in the table
    if (options.device.backend == Backend::cpu)
      throw InputError("--cc is about GPUs, and has no meaning with --device cpu.");
  }
  const Worker worker(flags.worker, {.python = flags.python});
  const Selection selection = worker.plan(options);

  if (worker.external() && (flags.capability || worker.external()->source() == Source::nvbench))
    throw InputError(
        "such a program can only list Google Benchmark's cases, and without --cc. NVBench has "
        "--list.");
  std::unordered_map<std::string, std::string> reasons;
  if (flags.capability) {
    for (const CaseResult& refused : worker.refusals(
             selection.cases, capability_name(parse_capability(*flags.capability, "--cc"))))
      reasons[refused.name] = refused.reason;
  }
  std::string text;
  for (const std::string& name : selection.names()) {
    const auto reason = reasons.find(name);
    text += reason == reasons.end()
                ? name + '\n'
                : fmt::format("{}  unsupported\n  {}\n", name, printable(reason->second));
  }
  write_output(flags.out, text);
  if (flags.capability) {
    inform(
        fmt::format("{} of {} would be refused. Limits that depend on a kernel's registers are "
                    "known only on the GPU.",
                    reasons.size(), count_of(selection.cases.size(), "case")));
  }
  return ExitCode::fine;
}

Command describe_list() {
  const auto flags = std::make_shared<ListFlags>();
  std::vector<Option> options = sweep_flags(flags->sweep);
  options.insert(
      options.end(),
      {worker_option(&flags->worker),
       python_option(&flags->python),
       {"--cc", "CC", "Show which cases this compute capability or GPU would refuse, and why",
        &flags->capability},
       out_option(&flags->out)});
  return {.name = "list",
          .summary = "Print the cases that the same options select; needs no GPU",
          .examples = {"warpgauge list --preset quick",
                       "warpgauge list --cc 1.2 --ops sum --sizes 2^10"},
          .options = options,
          .run = [flags] { return list(*flags); }};
}

const CommandRegistrar list_registrar(20, describe_list);

}  // namespace
}  // namespace warpgauge
