// One case in one round: check the launch, validate, time, and validate again.
#pragma once

#include <cstdint>
#include <functional>
#include <string>

#include "worker/benchmark_adapter.hpp"
#include "worker/reference/reference.hpp"
#include "worker/validate/buffers.hpp"

namespace warpgauge {

struct MeasureSettings {
  std::uint64_t seed = 0;
  std::uint64_t round = 0;
  double sample_ms = 0;  // the wall time to spend on samples
  Offsets offsets;
  EdgeCase edge_case = EdgeCase::none;
  bool bits = false;  // `--bits`
  // Told when the CPU starts and ends work on a reference, which is outside the kernel's time
  // limit.
  std::function<void(bool computing)> on_reference = [](bool /*computing*/) {};
  // The same for a kernel that compiles or tunes itself, which has a longer limit.
  std::function<void(bool compiling)> on_compile = [](bool /*compiling*/) {};
  // Runs the benchmark's loop. It is told how many samples would fill `sample_ms`.
  std::function<Timings(const std::string& name, std::uint64_t samples, const TakeSamples&)>
      sample = run_benchmark;
};

struct Measurement {
  CaseResult result;
  bool process_is_suspect = false;  // a later case could fail for this one's fault
};

// The key of the case's entry in References.
std::string reference_key(const CaseId& id, const Variant& variant);

// A reference that is missing is computed and added.
Measurement measure_case(Device& device, const Kernel& kernel, const CaseId& id,
                         const MeasureSettings& settings, References& references);

}  // namespace warpgauge
