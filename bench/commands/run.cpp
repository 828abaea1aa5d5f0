// `warpgauge run`: sweep, validate, time, and write a report.
#include "run/run.hpp"

#include <cstdlib>
#include <memory>

#include "base/console.hpp"
#include "cli/sweep_flags.hpp"
#include "health/conditions.hpp"
#include "render/views/report/view.hpp"

namespace warpgauge {
namespace {

void present(const Report& report, bool report_takes_stdout) {
  const std::string text = brief_report_text(summarize(report));
  if (report_takes_stdout) {
    inform(text.substr(0, text.size() - 1));
  } else {
    write_result("", text);
  }
  if (report.source != Source::warpgauge) return;
  std::vector<HealthCheck> checks = check_setup(report);
  std::ranges::copy(check_conditions(report), std::back_inserter(checks));
  if (report.device.kind == Backend::cuda) checks.push_back(check_environment(std::getenv));
  for (const HealthCheck& check : checks) {
    if (check.health != Health::ok) warn(check.topic + ": " + check.text);
  }
}

Command describe_run() {
  const auto request = std::make_shared<RunRequest>(RunRequest{.present = present});
  const auto resume = std::make_shared<bool>();
  std::vector<Option> options = sweep_flags(request->options);
  options.insert(options.end(),
                 {
                     worker_option(&request->worker),
                     python_option(&request->python),
                     driver_option(&request->driver),
                     {"--out", "FILE",
                      "The JSON report; - for standard output. It may hold {host}, {gpu}, {uuid}, "
                      "{driver}, {date} and {time} (default warpgauge-{driver}-{date}-{time}.json)",
                      &request->out},
                     {"--resume", "", "Finish the run that was writing --out", resume.get()},
                 });
  return {.name = "run",
          .summary = "Sweep, validate, time, and write a report",
          .examples = {"warpgauge run --preset quick",
                       "warpgauge run --ops sum --types f32,f16 --sizes 2^10..2^28 --out sum.json",
                       "warpgauge run --variants tuned --sizes 2^24 --blocks 256,512 --items 1,2,4",
                       "warpgauge run --device all --out 'reports/{host}-{uuid}.json'",
                       "warpgauge run --device cpu --preset quick"},
          .options = options,
          .run = [=] { return *resume ? resume_run(*request) : start_run(*request); }};
}

const CommandRegistrar run_registrar(10, describe_run);

}  // namespace
}  // namespace warpgauge
