// `warpgauge doctor`: whether this machine can give trustworthy numbers.
#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cstdlib>
#include <memory>

#include "analyze/health.hpp"
#include "cli/output.hpp"
#include "cli/presets.hpp"
#include "cli/sweep_flags.hpp"
#include "core/text.hpp"
#include "render/table.hpp"
#include "supervise/device_lock.hpp"
#include "supervise/interrupt.hpp"
#include "supervise/session.hpp"

namespace warpgauge {
namespace {

struct DoctorFlags {
  std::string device = "0";
  std::string worker;
  std::string out;
};

// A sum that is many times the cache, and a small part of the memory.
Report measure_sum(const Worker& worker, const Target& target) {
  const std::uint64_t largest = target.backend == Backend::cpu ? 1U << 24U : 1U << 28U;
  const std::uint64_t size =
      std::min(largest, std::bit_floor(target.entry.device.memory_bytes.value_or(UINT64_MAX) / 32));
  OptionTexts options = preset_options("quick", target.backend);
  options["rounds"] = "1";
  const DeviceLock turn(target, inform);
  Session session(worker, target,
                  blank_report(worker, target, options, {{"sum", "tuned", Type::f32, size}}));
  session.measure_round(0);
  throw_if_interrupted();
  return session.finished_report();
}

HealthCheck check_device(const Target& target) {
  const auto& [device, software, problem] = target.entry;
  if (!problem.empty())
    return {"device", Health::problem, fmt::format("GPU {}: {}", target.index, problem)};
  if (target.backend == Backend::cpu) return {"device", Health::ok, device.name + "."};
  return {"device", Health::ok,
          fmt::format(
              "GPU {}: {}, compute capability {}, driver {} (up to CUDA {}), built with CUDA {}.",
              target.index, device.name, device.compute_capability, software.driver,
              software.driver_api, software.runtime)};
}

ExitCode examine(const Worker& worker, const Target& target, std::vector<HealthCheck>& checks) {
  checks.push_back(check_device(target));
  if (checks.back().health == Health::problem) return ExitCode::no_gpu;
  const Report report = measure_sum(worker, target);
  const Status status = report.cases[0].status;
  if (status != Status::not_run)
    std::ranges::copy(check_conditions(report), std::back_inserter(checks));
  checks.push_back(check_bandwidth(report));
  return status == Status::not_run ? ExitCode::no_gpu : exit_code_of(report);
}

std::string conclusion(Health worst) {
  if (worst == Health::ok) return "This machine can give trustworthy numbers.";
  if (worst == Health::warning)
    return "This machine can measure, but heed the warnings before you trust its numbers.";
  return "This machine cannot measure until the problem is solved.";
}

ExitCode doctor(const DoctorFlags& flags) {
  catch_interrupts();
  const Worker worker(flags.worker);
  std::vector<HealthCheck> checks{check_environment(std::getenv)};
  ExitCode code = ExitCode::fine;
  try {
    for (const Target& target : worker.targets(flags.device))
      code = most_urgent(code, examine(worker, target, checks));
  } catch (const Error& error) {
    if (error.code() != ExitCode::no_gpu) throw;
    checks.push_back({"device", Health::problem, join(split(error.what(), '\n'), " ")});
    code = error.code();
  }

  Table table{.columns = std::vector<Column>(3)};
  for (const HealthCheck& check : checks)
    table.rows.push_back({std::string(name_of(check.health)), check.topic, check.text});
  write_result(flags.out,
               text_table(table) + '\n' +
                   conclusion(std::ranges::max(checks, {}, &HealthCheck::health).health) + '\n');
  return code;
}

Command describe() {
  const auto flags = std::make_shared<DoctorFlags>();
  return {.name = "doctor",
          .summary = "Say whether this machine can give trustworthy numbers",
          .examples = {"warpgauge doctor", "warpgauge doctor --device all"},
          .options = {{"--device", "DEVICE", "A GPU's index or UUID, all, or cpu", &flags->device},
                      worker_option(&flags->worker),
                      out_option(&flags->out)},
          .run = [flags] { return doctor(*flags); }};
}

const CommandRegistrar registrar(40, describe);

}  // namespace
}  // namespace warpgauge
