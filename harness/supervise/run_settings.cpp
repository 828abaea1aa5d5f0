#include "supervise/run_settings.hpp"

#include <unistd.h>

#include <array>
#include <cstdlib>
#include <fstream>

#include "core/fingerprint.hpp"
#include "core/numbers.hpp"
#include "core/timestamp.hpp"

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

RunSettings parse_run_settings(const OptionTexts& options) {
  // JSON readers in other languages hold integers exactly only up to 2^53.
  return {.rounds = parse_count(options.at("rounds"), "--rounds", 1, 1000),
          .seed = parse_count(options.at("seed"), "--seed", 0, 1ULL << 53U),
          .sample_ms = parse_real(options.at("sample-ms"), "--sample-ms", 0, 60'000),
          .timeout_s = parse_real(options.at("timeout"), "--timeout", 0.001, 1e6)};
}

Report blank_report(const Worker& worker, const Target& target, const OptionTexts& options,
                    const std::vector<CaseId>& cases) {
  const RunSettings settings = parse_run_settings(options);
  Report report{.started_at = utc_timestamp_now(),
                .complete = false,
                .host = host_name(),
                .boot = boot_name(),
                .device = target.entry.device,
                .software = target.entry.software,
                .seed = settings.seed,
                .rounds = settings.rounds,
                .options = options};
  if (target.backend == Backend::cpu) report.device.uuid = "CPU-" + fingerprint(report.host);
  report.software.worker_hash = worker.hash();
  for (const CaseId& id : cases) report.cases.push_back({.name = case_name(id), .id = id});
  return report;
}

}  // namespace warpgauge
