// `warpgauge health`: are any of these GPUs bad?
#include "render/views/health.hpp"
#include "base/mapped.hpp"
#include "cli/output.hpp"
#include "health/host_list.hpp"
#include "report/load.hpp"
#include "report/save.hpp"

namespace warpgauge {
namespace {

struct HealthArguments {
  std::vector<std::string> paths;
  std::optional<std::string> hosts;
  Output output;
};

ExitCode run_health(const HealthArguments& arguments) {
  const std::vector<Report> references = installed_references();
  HealthOptions options{references};
  if (arguments.hosts) options.expected_hosts = load_host_list(*arguments.hosts);
  const std::vector<LoadedReport> files = load_reports(arguments.paths);
  const FleetHealth fleet = judge_health(
      {"", mapped(files, [](const LoadedReport& file) { return &file.report; })}, options);
  write_output(arguments.output.path, render_health(fleet, arguments.output.format()));
  return fleet.exit_code;
}

Command describe_health() {
  using enum Format;
  const auto arguments = std::make_shared<HealthArguments>();
  return {.name = "health",
          .summary = "Say whether any GPU is bad, from its reports and with no baseline",
          .examples = {"warpgauge health reports/ --expect reports/hosts.txt",
                       "warpgauge health report.json --format json"},
          .options = {{"PATH", "", "Reports, or directories of them", &arguments->paths, {}, true},
                      {"--expect", "FILE", "The hosts that the reports should cover, one a line",
                       &arguments->hosts},
                      arguments->output.format_option("How to write the verdict",
                                                      {text, markdown, json, junit, html, csv}),
                      out_option(&arguments->output.path)},
          .run = [arguments] { return run_health(*arguments); }};
}

const CommandRegistrar health_registrar(45, describe_health);

}  // namespace
}  // namespace warpgauge
