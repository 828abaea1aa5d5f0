// `warpgauge compare`: did anything get slower, faster, wrong or numerically different?
#include <memory>

#include "cli/command.hpp"
#include "cli/verdict_options.hpp"

namespace warpgauge {
namespace {

struct CompareArguments {
  ComparedFiles files;
  std::string filter;
  VerdictOptions verdict;
};

ExitCode run_compare(const CompareArguments& arguments) {
  CompareOptions options = read_verdict_options(arguments.verdict);
  options.filter = name_filter(arguments.filter);
  return write_verdict(arguments.verdict, compare_files(arguments.files, options));
}

Command describe_compare() {
  auto arguments = std::make_shared<CompareArguments>();
  Command command{
      "compare",
      "Say whether anything got slower, faster, wrong or numerically different",
      {"warpgauge compare old.json new.json",
       "warpgauge compare old.json new.json --filter '^sum/' --format html --out verdict.html",
       "warpgauge compare 550.json 570.json 580.json",
       "warpgauge compare old/ new/ --expect hosts.txt"},
      {
          {"BASE", "", "A report, or a directory of them", &arguments->files.base, {}, true},
          {"NEW",
           "",
           "The same; several give a table against BASE",
           &arguments->files.others,
           {},
           true},
          {"--filter", "REGEX", "Compare only the cases whose names match", &arguments->filter},
          {"--expect", "FILE", "The hosts that a fleet's reports should cover, one a line",
           &arguments->files.hosts},
      },
      [arguments] { return run_compare(*arguments); },
  };
  add_verdict_options(command.options, arguments->verdict);
  return command;
}

const CommandRegistrar compare_registrar(60, describe_compare);

}  // namespace
}  // namespace warpgauge
