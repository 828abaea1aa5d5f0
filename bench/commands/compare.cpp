// `warpgauge compare`: did anything get slower, faster, wrong or numerically different?
#include "analyze/compare.hpp"

#include <memory>

#include "analyze/host_list.hpp"
#include "cli/command.hpp"
#include "cli/keep_inputs.hpp"
#include "cli/verdict_options.hpp"
#include "report/load.hpp"

namespace warpgauge {
namespace {

struct CompareArguments {
  std::string base;
  std::vector<std::string> others;
  std::string filter;
  std::optional<std::string> expect;
  VerdictOptions verdict;
};

Side side_of(const std::string& label, const std::vector<LoadedReport>& loaded) {
  Side side{label};
  for (const LoadedReport& each : loaded) side.reports.push_back(&each.report);
  return side;
}

std::vector<LoadedReport> load_side(const std::string& path, const CompareArguments& arguments) {
  std::vector<LoadedReport> reports = load_reports(path);
  for (const LoadedReport& each : reports) require_input_kept(arguments.verdict.out, each.path);
  return reports;
}

ExitCode run_compare(const CompareArguments& arguments) {
  CompareOptions options = read_verdict_options(arguments.verdict);
  options.filter = name_filter(arguments.filter);
  require_input_kept(arguments.verdict.out, arguments.expect.value_or(""));
  const std::vector<std::string> hosts =
      arguments.expect ? load_host_list(*arguments.expect) : std::vector<std::string>{};
  const std::vector<LoadedReport> base_reports = load_side(arguments.base, arguments);
  const Side base = side_of(arguments.base, base_reports);

  // One exit code speaks for all the sides, so they share the chance of a false alarm.
  options.false_alarm_rate /= static_cast<double>(arguments.others.size());
  std::vector<Comparison> comparisons;
  for (const std::string& path : arguments.others) {
    const std::vector<LoadedReport> reports = load_side(path, arguments);
    const Side next = side_of(path, reports);
    if (arguments.expect || has_several_gpus(base) || has_several_gpus(next)) {
      if (arguments.others.size() > 1)
        throw InputError("a fleet is compared two sides at a time. Give BASE and one NEW.");
      return write_verdict(arguments.verdict, compare_fleet(base, next, options, hosts));
    }
    comparisons.push_back(compare(base, next, options));
  }
  return write_verdict(arguments.verdict, comparisons);
}

Command describe() {
  auto arguments = std::make_shared<CompareArguments>();
  Command command{
      "compare",
      "Say whether anything got slower, faster, wrong or numerically different",
      {"warpgauge compare old.json new.json",
       "warpgauge compare old.json new.json --filter '^sum/' --format html --out verdict.html",
       "warpgauge compare 550.json 570.json 580.json",
       "warpgauge compare old/ new/ --expect hosts.txt"},
      {
          {"BASE", "", "A report, or a directory of them", &arguments->base, {}, true},
          {"NEW", "", "The same; several give a table against BASE", &arguments->others, {}, true},
          {"--filter", "REGEX", "Compare only the cases whose names match", &arguments->filter},
          {"--expect", "FILE", "The hosts that a fleet's reports should cover, one a line",
           &arguments->expect},
      },
      [arguments] { return run_compare(*arguments); },
  };
  add_verdict_options(command.options, arguments->verdict);
  return command;
}

const CommandRegistrar registrar(60, describe);

}  // namespace
}  // namespace warpgauge
