// The JSON keys of the report's parts, which results/report.schema.json describes.
#pragma once

#include "base/json/codec.hpp"
#include "report/report.hpp"

namespace warpgauge {

WARPGAUGE_FIELDS(Dim3, x, y, z)
WARPGAUGE_FIELDS(DeviceDescription, kind, name, uuid, pci_address, compute_capability,
                 multiprocessors, memory_bytes, l2_bytes, peak_gb_per_s, vbios, ecc, mig,
                 max_sm_clock_mhz, max_memory_clock_mhz, power_limit_w)
WARPGAUGE_FIELDS(Software, warpgauge, driver, driver_api, runtime, nvcc, cub, google_benchmark,
                 host_compiler, build_type, built_for, code, commit, worker_hash, kernel_module,
                 cupti, moves_scratch, python)
WARPGAUGE_FIELDS(RoundConditions, round, sm_clock_mhz, memory_clock_mhz, temperature_c,
                 throttle_reasons, other_processes, launch_cost_us, empty_kernel_us, copy_gb_per_s,
                 timer_step_us, context_bytes, graph_bytes, load_power_w)
WARPGAUGE_FIELDS(PassDescription, grid, block, launches, registers, shared_bytes, occupancy, code)
WARPGAUGE_FIELDS(Accuracy, error, bound, result_hash, deterministic, on_distinct_rows)
WARPGAUGE_FIELDS(BitStability, launches, processes, places, row_counts, alignments,
                 differs_from_rows, most_rows, launch_count, hash, trouble)
WARPGAUGE_FIELDS(RoundSamples, round, samples_us, throttled, gated, on_stream, host_us)
WARPGAUGE_FIELDS(CaseResult, name, status, reason, passes, bytes_moved, accuracy, rounds, note,
                 bits)
WARPGAUGE_FIELDS(Report, source, started_at, wall_seconds, complete, anonymized, host, boot, device,
                 software, program, timer, seed, rounds, options, baselines, conditions, cases)

}  // namespace warpgauge
