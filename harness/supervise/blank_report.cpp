// The report that a run starts from.
#include <unistd.h>

#include <array>
#include <cstdlib>
#include <fstream>

#include "base/fingerprint.hpp"
#include "base/input/timestamp.hpp"
#include "supervise/session.hpp"

namespace warpgauge::inline supervise {
namespace {

std::string host_name() {
  // A scheduler's name for a node need not be the node's own.
  const char* const given = std::getenv("WARPGAUGE_HOST");
  if (given != nullptr && *given != '\0') return given;
  std::array<char, 256> name{};
  ::gethostname(name.data(), name.size() - 1);
  return name.data();
}

std::string boot_name() {
  std::string id;
  std::ifstream("/proc/sys/kernel/random/boot_id") >> id;
  return id.empty() ? "" : fingerprint(id).substr(0, 8);
}

}  // namespace

Report blank_report(const Worker& worker, const Target& target, const RunOptions& options,
                    const Selection& selection, Timer timer) {
  Report report{.started_at = utc_timestamp_now(),
                .complete = false,
                .host = host_name(),
                .boot = boot_name(),
                .device = target.entry.device,
                .software = target.entry.software,
                .timer = timer,
                .seed = options.seed,
                .rounds = options.rounds,
                .options = options.texts};
  if (worker.foreign()) {
    report.source = worker.foreign()->source();
  } else if (target.backend == Backend::cpu) {
    report.device.uuid = "CPU-" + fingerprint(report.host);
  }
  if (timer != Timer::kernel) report.software.cupti.clear();
  report.software.worker_hash = worker.hash();
  for (const std::string& name : selection.names())
    report.cases.push_back(identified({.name = name}));
  return report;
}

}  // namespace warpgauge::inline supervise
