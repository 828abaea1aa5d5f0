// What the GPU did, and when, as CUPTI tells it. CUPTI is opened at run time.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "worker/cuda/service_kernels.hpp"
#include "worker/device.hpp"

namespace warpgauge {

// A kernel, a memset or a copy, on any stream.
struct Activity {
  std::uint64_t start_ns = 0;
  std::uint64_t end_ns = 0;
  Role role = Role::work;
};

// Starts tracing, once for the process. Returns why it cannot, and the remedy; or nothing.
const std::string& start_tracing();

void stop_tracing();
void resume_tracing();

// As the library that was loaded numbers its API; empty if it does not say.
std::string cupti_version();

// Everything since the last call; nothing if CUPTI says that it dropped some.
std::optional<std::vector<Activity>> take_trace();

// The samples of a schedule, from the trace after its opening mark. Service kernels part the runs
// of work; a hot sample is two runs, of which the first warms. `kernels` is how many were queued,
// if that is known. Nothing if any record is missing.
std::optional<Timings> samples_in(std::vector<Activity> trace, const Schedule& schedule,
                                  std::optional<std::uint64_t> kernels);

}  // namespace warpgauge
