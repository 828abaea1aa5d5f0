#include "run/testbed.hpp"

#include <unistd.h>

#include <array>
#include <cstdlib>
#include <fstream>
#include <set>

#include "base/fingerprint.hpp"
#include "base/input/timestamp.hpp"
#include "report/anonymize.hpp"

namespace warpgauge {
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

Report Testbed::blank_report(const Selection& selection) const {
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
  if (worker.external()) {
    report.source = worker.external()->source();
  } else if (target.backend == Backend::cpu) {
    report.device.uuid = "CPU-" + fingerprint(report.host);
  }
  std::set<std::string> baselines;
  for (const CatalogEntry& entry : worker.variants()) {
    if (entry.variant.baseline) baselines.insert(entry.variant.name);
  }
  if (!baselines.empty()) report.baselines.assign(baselines.begin(), baselines.end());
  if (timer != Timer::kernel) report.software.cupti.clear();
  report.software.worker_hash = worker.hash();
  for (const std::string& name : selection.names())
    report.cases.push_back(identified({.name = name}));
  if (options.anonymize) anonymize(report);
  return report;
}

}  // namespace warpgauge
