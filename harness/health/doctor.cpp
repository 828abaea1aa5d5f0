#include "health/doctor.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cstdlib>

#include "base/console.hpp"
#include "base/mapped.hpp"
#include "base/text.hpp"
#include "health/health.hpp"
#include "report/figures.hpp"
#include "run/device_lock.hpp"
#include "run/interrupt.hpp"
#include "run/session.hpp"

namespace warpgauge {
namespace {

HealthCheck check_timer(const Target& target, const Report& report) {
  const std::string step = fmt::format("in steps of {:g} ns", 1e3 * timer_grid(report).step_us);
  if (report.timer == Timer::host) return {"timer", Health::ok, "The host's steady clock."};
  if (report.timer == Timer::kernel)
    return {"timer", Health::ok, "kernel: CUPTI gives the GPU's timestamps, " + step + "."};
  return {"timer", Health::warning,
          fmt::format("events, {}. The steadier kernel timer does not work: {}", step,
                      target.entry.timer_problem)};
}

// Sums that are many times the cache, and a small part of the memory.
// A worker without our variants gives one of its own cases instead.
Selection cases_for(const Worker& worker, const Target& target) {
  const std::uint64_t largest = target.backend == Backend::cpu ? 1U << 24U : 1U << 28U;
  const std::uint64_t size =
      std::min(largest, std::bit_floor(target.entry.device.memory_bytes.value_or(UINT64_MAX) / 32));
  const Sweep sweep = parse_run_options({{{"ops", "all"},
                                          {"variants", "all"},
                                          {"types", "all"},
                                          {"sizes", std::to_string(size / 16)}}},
                                        "quick")
                          .sweep;
  const std::vector<CaseId> offered = worker.select(sweep, target.backend).cases;
  if (offered.empty()) throw InputError("--worker: it has no kernel for this device.");
  if (std::ranges::count(offered, CaseId{"sum", "tuned", Type::f32, size / 16}) == 0)
    return {{offered.front()}};
  return {{{"sum", "tuned", Type::f32, size / 4}, {"sum", "tuned", Type::f32, size}}};
}

Report measure_sum(const Worker& worker, const Target& target, const RunOptions& options) {
  const DeviceLock turn(target, inform);
  return measure_cases({worker, target, options, choose_timer(options, {target})},
                       cases_for(worker, target));
}

// From a report of large, cold sums, the largest last.
HealthCheck check_sum(const Report& report) {
  const auto failed = std::ranges::find_if(report.cases, is_failure, &CaseResult::status);
  const CaseResult& result = failed != report.cases.end() ? *failed : report.cases.back();
  const std::optional<CaseFigures> figures =
      case_figures(result, report.device, run_figures(report));
  if (!figures || !figures->gb_per_s) {
    return {"sum", Health::problem,
            fmt::format("{}: {}. {}", result.name, name_of(result.status), result.reason)};
  }
  return {"sum", Health::ok,
          fmt::format("A validated {} of {} reads {:.0f} GB/s.", result.id->op,
                      format_bytes(result.bytes_moved.value_or(0)), *figures->gb_per_s)};
}

HealthCheck check_device(const Target& target) {
  const auto& [device, software, problem, timer_problem] = target.entry;
  if (!problem.empty())
    return {"device", Health::problem, fmt::format("GPU {}: {}", target.index, problem)};
  if (target.backend == Backend::cpu) return {"device", Health::ok, device.name + "."};
  const bool is_mixed =
      !software.kernel_module.empty() && software.kernel_module != software.driver;
  return {"device", Health::ok,
          fmt::format(
              "GPU {}: {}, compute capability {}, driver {} (up to CUDA {}){}, built with CUDA {}.",
              target.index, device.name, device.compute_capability, software.driver,
              software.driver_api, is_mixed ? " over kernel module " + software.kernel_module : "",
              software.runtime)};
}

ExitCode examine(const Worker& worker, const Target& target, const RunOptions& options,
                 std::vector<HealthCheck>& checks, std::vector<Report>& reports) {
  checks.push_back(check_device(target));
  if (checks.back().health == Health::problem) return ExitCode::no_gpu;
  const Report& report = reports.emplace_back(measure_sum(worker, target, options));
  const Status status = report.cases[0].status;
  if (status != Status::not_run) {
    checks.push_back(check_timer(target, report));
    std::ranges::copy(check_setup(report), std::back_inserter(checks));
  }
  checks.push_back(check_sum(report));
  return status == Status::not_run ? ExitCode::no_gpu : exit_code_of(report);
}

}  // namespace

Diagnosis diagnose(const std::string& worker_path, const std::string& device,
                   const std::optional<std::string>& driver) {
  const RunOptions options = parse_run_options({{{"device", device}, {"rounds", "1"}}}, "quick");
  catch_interrupts();
  const Worker worker(worker_path, {.driver = driver_folder(driver)});
  if (worker.external()) throw InputError("--worker: doctor needs a warpgauge worker.");
  std::vector<HealthCheck> checks{check_environment(std::getenv)};
  std::vector<Report> reports;
  ExitCode code = ExitCode::fine;
  try {
    for (const Target& target : worker.targets(options))
      code = most_urgent(code, examine(worker, target, options, checks, reports));
  } catch (const Error& error) {
    if (error.code() != ExitCode::no_gpu) throw;
    checks.push_back({"device", Health::problem, join(split(error.what(), '\n'), " ")});
    code = error.code();
  }
  const Side measured{"", mapped(reports, [](const Report& each) { return &each; })};
  for (const GpuHealth& gpu : judge_health(measured, {installed_references()}).gpus) {
    for (HealthCheck check : gpu.checks) {
      if (check.topic == "results" || check.health == Health::unknown) continue;  // the sum tells
      if (reports.size() > 1) check.text.insert(0, gpu.uuid + ": ");
      checks.push_back(check);
    }
  }
  return {checks, code};
}

}  // namespace warpgauge
