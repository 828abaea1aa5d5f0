// `warpgauge doctor`: whether this machine can give trustworthy numbers.
#include "health/doctor.hpp"

#include <algorithm>
#include <memory>

#include "cli/sweep_flags.hpp"
#include "render/formats/table.hpp"
#include "report/save.hpp"

namespace warpgauge {
namespace {

struct DoctorFlags {
  std::string device = "0";
  std::string worker;
  std::optional<std::string> driver;
  std::string out;
};

std::string conclusion(Health worst) {
  if (worst == Health::ok) return "This machine can give trustworthy numbers.";
  if (worst != Health::problem)
    return "This machine can measure, but heed the warnings before you trust its numbers.";
  return "This machine cannot measure until the problem is solved.";
}

ExitCode doctor(const DoctorFlags& flags) {
  const auto [checks, code] = diagnose(flags.worker, flags.device, flags.driver);
  Table table{.columns = std::vector<Column>(3)};
  for (const HealthCheck& check : checks)
    table.rows.push_back({std::string(name_of(check.health)), check.topic, check.text});
  write_output(flags.out,
               text_table(table) + '\n' +
                   conclusion(std::ranges::max(checks, {}, &HealthCheck::health).health) + '\n');
  return code;
}

Command describe_doctor() {
  const auto flags = std::make_shared<DoctorFlags>();
  return {.name = "doctor",
          .summary = "Say whether this machine can give trustworthy numbers",
          .examples = {"warpgauge doctor", "warpgauge doctor --device all"},
          .options = {{"--device", "DEVICE", "A GPU's index or UUID, all, or cpu", &flags->device},
                      worker_option(&flags->worker),
                      driver_option(&flags->driver),
                      out_option(&flags->out)},
          .run = [flags] { return doctor(*flags); }};
}

const CommandRegistrar doctor_registrar(40, describe_doctor);

}  // namespace
}  // namespace warpgauge
