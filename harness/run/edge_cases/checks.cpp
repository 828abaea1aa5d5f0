#include "run/edge_cases/checks.hpp"

#include <fmt/format.h>

#include <set>

#include "base/console.hpp"
#include "base/text.hpp"
#include "run/interrupt.hpp"

namespace warpgauge {

std::string kernel_key(CaseId id) {
  id.size = 1;
  id.cache = Cache::cold;
  return case_name(id);
}

std::vector<CaseResult> CheckRunner::run(EdgeCase edge_case, const std::vector<CaseId>& cases,
                                         const std::vector<std::string>& launcher) const {
  RunOptions patient = options;
  if (edge_case == EdgeCase::sanitizer || edge_case == EdgeCase::large_count)
    patient.timeout_s *= 10;
  const Testbed untimed{worker, target, patient};
  Session session(untimed, untimed.blank_report({cases}));
  if (session.check(edge_case, launcher) || (interrupt_signal() != 0 && keeps_findings))
    return session.report().cases;
  throw_if_interrupted();
  throw Error(ExitCode::no_verdict,
              fmt::format("cannot try {}. {}", name_of(edge_case), session.device_problem()));
}

std::vector<CaseResult> failures_in_checks(const Testbed& testbed, const Report& report) {
  const RunOptions& options = testbed.options;
  if (!options.edge_cases && !options.sanitize) return {};
  Kernels kernels;
  for (const CaseResult& result : report.cases) {
    if (result.id && !is_failure(result.status))
      kernels[kernel_key(*result.id)].push_back(*result.id);
  }
  Faults faults;
  if (options.sanitize) try_sanitizer({testbed}, kernels, faults);
  if (options.edge_cases) try_edge_cases({testbed, /*keeps_findings=*/true}, kernels, faults);

  std::vector<CaseResult> failures;
  for (const auto& [key, cases] : kernels) {
    const auto [first, end] = faults.equal_range(key);
    if (first == end) continue;
    std::vector<std::string> reasons;
    for (auto fault = first; fault != end; ++fault) reasons.push_back(fault->second.reason);
    for (const CaseId& id : cases)
      failures.push_back({case_name(id), id, first->second.status, join(reasons, " ")});
  }
  return failures;
}

void suggest_sanitizer(const Worker& worker, const RunOptions& options, const Report& report) {
  if (report.device.kind != Backend::cuda || options.sanitize || worker.external()) return;
  std::set<std::string> kernels;
  for (const CaseResult& result : report.cases) {
    const bool suspect = result.status == Status::crashed || result.status == Status::wrong_result;
    if (!suspect || !result.id || !kernels.insert(result.id->op + '/' + result.id->variant).second)
      continue;
    const CaseId& id = *result.id;
    const std::string device = options.device.is_every_gpu() && !report.anonymized
                                   ? report.device.uuid
                                   : options.texts.at("device");
    inform(printable(fmt::format("To look for the cause in {}:", result.name)));
    inform(printable(
        fmt::format("  warpgauge run --sanitize {} --device {} --ops {} --variants {} --types {} "
                    "--sizes {}{} "
                    "--blocks {} --grids {} --items {} --seed {} --rounds 1 --out /dev/null",
                    worker.as_options(), device, id.op, id.variant, name_of(id.type), id.size,
                    id.axes.empty() ? "" : " --axes " + axes_text(id.axes), block_name(id.block),
                    block_name(id.grid), block_name(id.items), report.seed)));
  }
}

}  // namespace warpgauge
