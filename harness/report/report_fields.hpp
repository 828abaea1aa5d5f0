// The JSON keys of the report's parts, for json_codec.hpp. results/report.schema.json describes
// them.
#pragma once

#include "report/report.hpp"

namespace warpgauge {

template <typename Visit>
void fields(Visit& visit, Dim3& dim) {
  visit("x", dim.x);
  visit("y", dim.y);
  visit("z", dim.z);
}

template <typename Visit>
void fields(Visit& visit, DeviceDescription& device) {
  visit("kind", device.kind);
  visit("name", device.name);
  visit("uuid", device.uuid);
  visit("pci_address", device.pci_address);
  visit("compute_capability", device.compute_capability);
  visit("multiprocessors", device.multiprocessors);
  visit("memory_bytes", device.memory_bytes);
  visit("l2_bytes", device.l2_bytes);
  visit("peak_gb_per_s", device.peak_gb_per_s);
  visit("vbios", device.vbios);
  visit("ecc", device.ecc);
  visit("mig", device.mig);
  visit("max_sm_clock_mhz", device.max_sm_clock_mhz);
  visit("max_memory_clock_mhz", device.max_memory_clock_mhz);
  visit("power_limit_w", device.power_limit_w);
}

template <typename Visit>
void fields(Visit& visit, Software& software) {
  visit("warpgauge", software.warpgauge);
  visit("driver", software.driver);
  visit("driver_api", software.driver_api);
  visit("runtime", software.runtime);
  visit("nvcc", software.nvcc);
  visit("cub", software.cub);
  visit("google_benchmark", software.google_benchmark);
  visit("host_compiler", software.host_compiler);
  visit("build_type", software.build_type);
  visit("built_for", software.built_for);
  visit("code", software.code);
  visit("commit", software.commit);
  visit("worker_hash", software.worker_hash);
}

template <typename Visit>
void fields(Visit& visit, RoundConditions& conditions) {
  visit("round", conditions.round);
  visit("sm_clock_mhz", conditions.sm_clock_mhz);
  visit("memory_clock_mhz", conditions.memory_clock_mhz);
  visit("temperature_c", conditions.temperature_c);
  visit("throttle_reasons", conditions.throttle_reasons);
  visit("other_processes", conditions.other_processes);
  visit("launch_cost_us", conditions.launch_cost_us);
  visit("empty_kernel_us", conditions.empty_kernel_us);
  visit("copy_gb_per_s", conditions.copy_gb_per_s);
}

template <typename Visit>
void fields(Visit& visit, PassDescription& pass) {
  visit("grid", pass.grid);
  visit("block", pass.block);
  visit("launches", pass.launches);
  visit("registers", pass.registers);
  visit("shared_bytes", pass.shared_bytes);
  visit("occupancy", pass.occupancy);
}

template <typename Visit>
void fields(Visit& visit, Accuracy& accuracy) {
  visit("error", accuracy.error);
  visit("bound", accuracy.bound);
  visit("result_hash", accuracy.result_hash);
  visit("deterministic", accuracy.deterministic);
}

template <typename Visit>
void fields(Visit& visit, RoundSamples& round) {
  visit("round", round.round);
  visit("samples_us", round.samples_us);
  visit("throttled", round.throttled);
  visit("gated", round.gated);
}

template <typename Visit>
void fields(Visit& visit, CaseResult& result) {
  visit("name", result.name);
  visit("status", result.status);
  visit("reason", result.reason);
  visit("passes", result.passes);
  visit("bytes_moved", result.bytes_moved);
  visit("accuracy", result.accuracy);
  visit("rounds", result.rounds);
}

template <typename Visit>
void fields(Visit& visit, Report& report) {
  visit("source", report.source);
  visit("started_at", report.started_at);
  visit("wall_seconds", report.wall_seconds);
  visit("complete", report.complete);
  visit("anonymized", report.anonymized);
  visit("host", report.host);
  visit("boot", report.boot);
  visit("device", report.device);
  visit("software", report.software);
  visit("seed", report.seed);
  visit("rounds", report.rounds);
  visit("options", report.options);
  visit("conditions", report.conditions);
  visit("cases", report.cases);
}

}  // namespace warpgauge
