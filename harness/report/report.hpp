// The report: what was measured, and on what. It holds observations only; figures that follow from
// them are in figures.hpp. Text that a source does not give is empty.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "plan/case_id.hpp"
#include "plan/driver_costs.hpp"

namespace warpgauge {

// Only `ok` carries a time.
enum class Status : std::uint8_t {
  ok,
  unsupported,
  out_of_memory,
  launch_error,
  wrong_result,
  crashed,
  timeout,
  not_run,
};

constexpr auto names(Status /*tag*/) {
  return std::to_array<std::string_view>({"ok", "unsupported", "out_of_memory", "launch_error",
                                          "wrong_result", "crashed", "timeout", "not_run"});
}

// The statuses that make a run exit 3.
constexpr bool is_failure(Status status) {
  return status == Status::launch_error || status == Status::wrong_result ||
         status == Status::crashed || status == Status::timeout;
}

struct DeviceDescription {
  std::optional<Backend> kind;  // unknown for some imported files
  std::string name;
  std::string uuid;
  std::string pci_address;
  std::string compute_capability;
  std::optional<std::uint64_t> multiprocessors;
  std::optional<std::uint64_t> memory_bytes;
  std::optional<std::uint64_t> l2_bytes;  // the last-level cache, for a CPU
  std::optional<double> peak_gb_per_s;
  std::string vbios;
  std::optional<bool> ecc;
  std::optional<bool> mig;
  std::optional<double> max_sm_clock_mhz;
  std::optional<double> max_memory_clock_mhz;
  std::optional<double> power_limit_w;
};

struct Software {
  std::string warpgauge;
  std::string driver;      // the user-mode library that ran, in full: "580.178.04"
  std::string driver_api;  // the newest CUDA that the driver supports: "13.0"
  std::string runtime;
  std::string nvcc;
  std::string cub;
  std::string google_benchmark;
  std::string host_compiler;
  std::string build_type;
  std::string built_for;  // "sm_90,compute_90"
  std::string code;       // what ran: "native", "ptx" (compiled by the driver), "mixed" or "host"
  std::string commit;     // of the worker's sources
  std::string worker_hash;
  std::string cupti;           // the version of its API, under the kernel timer
  std::string kernel_module;   // its version, which the library's need not be
  bool moves_scratch = false;  // the samples move between copies of every buffer, the scratch too
  // The versions of Python and its libraries, by their own names, for a worker that is Python.
  std::map<std::string, std::string> python{};
};

// The state of the device in one round, and the costs that every case of that round shares.
struct RoundConditions {
  std::uint64_t round = 0;
  std::optional<double> sm_clock_mhz;
  std::optional<double> memory_clock_mhz;
  std::optional<double> temperature_c;
  std::vector<std::string> throttle_reasons;
  std::optional<std::uint64_t> other_processes;
  std::optional<double> launch_cost_us;   // host time to enqueue one empty kernel
  std::optional<double> empty_kernel_us;  // an empty kernel, timed as a cold case is
  std::optional<double> copy_gb_per_s;    // counting bytes read and written
  std::optional<double> timer_step_us;
  // These come with the `driver/` cases.
  std::optional<double> context_bytes;  // of the GPU's memory
  std::optional<double> graph_bytes;
  std::optional<double> load_power_w;
};

// One kernel launch of a case; a run of launches of the same kernel is listed by its first.
struct PassDescription {
  Dim3 grid;
  Dim3 block;
  std::uint64_t launches = 1;
  std::uint64_t registers = 0;
  std::uint64_t shared_bytes = 0;
  std::optional<double> occupancy;
  std::string code;  // that ran: "sm_90" is native, and "compute_75" PTX that the driver compiled
};

// How the result for the random input stood against the CPU's.
struct Accuracy {
  double error = 0;  // absolute; the largest, for a vector
  double bound = 0;
  std::string result_hash;
  bool deterministic = false;  // the kernel promises, and has shown, the same bits on every launch
  bool on_distinct_rows = false;  // the input was a row operation's, and not a vector's
};

// Whether a result's bits stayed the same when each thing changed. Nothing where that was not
// tried.
struct BitStability {
  std::optional<bool> launches;
  std::optional<bool> processes;
  std::optional<bool> places;  // of a row in its matrix
  std::optional<bool> row_counts;
  std::optional<bool> alignments;
  std::uint64_t differs_from_rows = 0;  // one row fewer gives other bits
  std::uint64_t most_rows = 0;          // that were tried
  std::uint64_t launch_count = 0;
  std::string hash;
  std::string trouble;  // why the rest could not be tried
};

struct BitProperty {
  using Field = decltype(&BitStability::launches);

  Field held;
  const char* title;
  const char* lost;  // follows "its bits now"
};

inline constexpr auto bit_properties = std::to_array<BitProperty>({
    {&BitStability::launches, "launch", "vary from launch to launch"},
    {&BitStability::processes, "process", "vary from process to process"},
    {&BitStability::places, "row's place", "depend on a row's place"},
    {&BitStability::row_counts, "number of rows", "depend on the number of rows"},
    {&BitStability::alignments, "alignment", "depend on alignment"},
});

// Why a kernel is wrong whose bits differ from one "launch", "process" or "run" to the next.
inline std::string broken_promise(const std::string& between) {
  return "It promises to be deterministic, but gave other bits for the same input in another " +
         between +
         ". Add in a fixed order, with no floating-point atomics, or drop `deterministic`.";
}

// The samples that one worker process took of one case.
struct RoundSamples {
  std::uint64_t round = 0;
  std::vector<double> samples_us;  // never empty
  bool throttled = false;
  bool gated = true;                // false when host delay may be in the samples
  bool on_stream = false;           // the kernel timer could not capture the work as a graph
  std::optional<double> host_us{};  // to queue one launch on a GPU, with tracing off
};

struct CaseResult {
  std::string name;
  std::optional<CaseId> id;  // absent when the name is not one of ours
  Status status = Status::not_run;
  std::string reason;
  std::vector<PassDescription> passes;
  std::optional<std::uint64_t> bytes_moved;
  std::optional<Accuracy> accuracy;
  std::vector<RoundSamples> rounds;  // empty unless the status is `ok`
  bool on_host = false;              // timed by the host's clock, whatever the report's timer
  std::optional<double> mean_us;     // where an imported file's one sample is a median
  std::string note;                  // from the kernel's plan
  std::optional<BitStability> bits;
};

// Fills in what follows from the name.
inline CaseResult identified(CaseResult result) {
  result.id = parse_case_name(result.name);
  result.on_host |= driver_cost_named(result.name) != nullptr;
  return result;
}

enum class Source : std::uint8_t { warpgauge, google_benchmark, nvbench };

constexpr auto names(Source /*tag*/) {
  return std::to_array<std::string_view>({"warpgauge", "google-benchmark", "nvbench"});
}

struct Report {
  Source source = Source::warpgauge;
  std::string started_at;  // UTC, "2026-01-31T09:30:00Z"
  double wall_seconds = 0;
  bool complete = true;  // false when the run ended before every round was measured
  bool anonymized = false;
  std::string host;
  std::string boot;  // equal for reports taken without a restart of the machine between them
  DeviceDescription device;
  Software software;
  std::string program;  // that wrote an imported file, without its folder
  Timer timer = Timer::events;
  std::uint64_t seed = 0;
  std::uint64_t rounds = 0;  // as asked for
  std::map<std::string, std::string>
      options;  // by flag name, without the dashes; an imported file's context
  std::vector<RoundConditions> conditions;
  std::vector<CaseResult> cases;
  // Ratios are to the fastest of these variants. The default is for files that name none.
  std::vector<std::string> baselines{"cub", "cub-atomic", "cub-reproducible"};
};

}  // namespace warpgauge
