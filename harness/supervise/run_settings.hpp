// How a sweep is measured, and the report that it starts from.
#pragma once

#include <cstdint>
#include <vector>

#include "core/sweep.hpp"
#include "report/report.hpp"
#include "supervise/worker.hpp"

namespace warpgauge {

struct RunSettings {
  std::uint64_t rounds = 0;
  std::uint64_t seed = 0;
  double sample_ms = 0;
  double timeout_s = 0;
};

// Reads rounds, seed, sample-ms and timeout, all of which must be there. Throws InputError.
RunSettings parse_run_settings(const OptionTexts& options);

// Every case `not_run`, with this machine, the device and the build filled in.
Report blank_report(const Worker& worker, const Target& target, const OptionTexts& options,
                    const std::vector<CaseId>& cases);

}  // namespace warpgauge
