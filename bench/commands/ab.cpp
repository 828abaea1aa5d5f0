// `warpgauge ab`: measure two builds in alternation on one device, then compare them.
#include "compare/ab/ab.hpp"

#include <fmt/format.h>

#include <memory>

#include "base/files.hpp"
#include "base/input/numbers.hpp"
#include "base/text.hpp"
#include "cli/sweep_flags.hpp"
#include "cli/verdict_options.hpp"
#include "report/save.hpp"
#include "run/processes/python_file.hpp"

namespace warpgauge {
namespace {

struct AbArguments {
  std::optional<std::string> base;
  std::optional<std::string> next;
  std::optional<std::string> base_driver;
  std::optional<std::string> new_driver;
  std::optional<std::string> python;
  std::optional<std::string> base_python;
  std::optional<std::string> new_python;
  std::string budget = "300";
  GivenOptions sweep;
  VerdictOptions verdict;
};

void check_worker_path(const std::filesystem::path& path) {
  if (path.empty()) throw InputError("a worker's path is empty.");
  if (path.extension() == ".json") {
    throw InputError(printable(path.string()) +
                     ": ab measures two workers. To judge two reports, use `warpgauge compare`.");
  }
  if (path.filename() == "warpgauge") {
    throw InputError(printable(
        fmt::format("{0} is the command, and ab takes workers. Give {0}-worker.", path.string())));
  }
  keep_input(path);
}

ExitCode gate(const AbArguments& arguments) {
  const bool of_drivers = arguments.base_driver || arguments.new_driver;
  const bool of_pythons = arguments.base_python || arguments.new_python;
  if (of_pythons && !arguments.base) throw InputError("BASE is required: give the .py file.");
  if (!of_drivers && !of_pythons && !arguments.next) {
    throw InputError(
        fmt::format("{} is required: give two workers, a driver's folder as --new-driver, or a .py "
                    "file with --new-python.",
                    arguments.base ? "NEW" : "BASE"));
  }
  const RunOptions options = parse_run_options(arguments.sweep, of_drivers ? "driver" : "quick");
  for (const auto& worker : {arguments.base, arguments.next}) {
    if (worker) check_worker_path(*worker);
  }
  Contender base{arguments.base.value_or(""), arguments.base_driver, arguments.base_python};
  Contender next{arguments.next.value_or(base.worker), arguments.new_driver, arguments.new_python};
  for (Contender* side : {&base, &next}) {
    if (!side->python && is_python_file(side->worker)) side->python = arguments.python;
  }
  const double budget_seconds = parse_duration(arguments.budget, "--budget", 1, 0.001, 1e7);
  const CompareOptions compare_options = read_verdict_options(arguments.verdict);
  const std::filesystem::path folder = arguments.verdict.out_dir;
  for (const char* file : {"base.json", "new.json"}) {
    if (!folder.empty()) require_writable(folder / file);
  }
  remove_earlier_verdict(arguments.verdict.output.path);
  const AbResult result = measure_builds(base, next, options, budget_seconds, compare_options);
  const ExitCode code = write_verdict(arguments.verdict, std::vector{result.comparison});
  if (!folder.empty()) {
    write_report(folder / "base.json", result.base);
    write_report(folder / "new.json", result.next);
  }
  return code;
}

Command describe_ab() {
  const auto arguments = std::make_shared<AbArguments>();
  std::vector<Option> options{
      {"BASE", "", "The base build's worker, or its .py file", &arguments->base},
      {"NEW", "", "The same for the new build", &arguments->next},
      {"--base-driver", "DIR", "Load the base's user-mode driver from this folder",
       &arguments->base_driver},
      {"--new-driver", "DIR", "The same for the new side. With either, the workers are optional",
       &arguments->new_driver},
      python_option(&arguments->python),
      {"--base-python", "EXE", "The base's own interpreter", &arguments->base_python},
      {"--new-python", "EXE", "The same for the new side. With either, one file serves both",
       &arguments->new_python},
      {"--budget", "SECONDS", "Stop measuring after this long", &arguments->budget},
  };
  for (Option& option : sweep_flags(arguments->sweep)) {
    if (option.name == "--preset") option.help += " (default quick, or driver between drivers)";
    if (option.name == "--device") option.help = "A GPU's index or UUID, or cpu (default 0)";
    options.push_back(std::move(option));
  }
  add_verdict_options(options, arguments->verdict);
  return {.name = "ab",
          .summary = "Measure two builds or drivers in turns on one GPU, then compare them",
          .examples =
              {"warpgauge ab base/bin/warpgauge-worker build/bin/warpgauge-worker",
               "warpgauge ab old-worker new-worker --sweep sweep.json --policy policy.json "
               "--out-dir verdict",
               "warpgauge ab kernel.py --base-python old/bin/python --new-python new/bin/python",
               "warpgauge ab --new-driver /usr/local/cuda-13.2/compat"},
          .options = options,
          .run = [arguments] { return gate(*arguments); }};
}

const CommandRegistrar ab_registrar(70, describe_ab);

}  // namespace
}  // namespace warpgauge
