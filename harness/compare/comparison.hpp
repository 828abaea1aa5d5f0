// The result of comparing two sides. It owns its data, and holds every figure that is shown.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include <algorithm>
#include "base/errors.hpp"
#include "plan/case_id.hpp"
#include "plan/driver_costs.hpp"
#include "stats/baseline.hpp"

namespace warpgauge {

struct SideDescription {
  std::string label;   // the file or directory, as typed
  std::string device;  // empty when the reports name none
  std::string driver;
  std::uint64_t reports = 0;
  std::uint64_t processes = 0;
  bool knows_kernel_module = false;
  bool ran_ptx = false;
};

enum class Topic : std::uint8_t { other, gpu_model, driver, kernel_module, footprint, timer };

struct EnvironmentDifference {
  std::string what;  // "driver", "GPU", "SM clock"
  std::string base;
  std::string next;
  Topic topic = Topic::other;
};

struct CaseComparison {
  std::string name;
  std::optional<CaseId> id;
  Verdict verdict = Verdict::not_comparable;
  std::optional<double> base_us;  // the median of the processes' medians
  std::optional<double> new_us;
  std::optional<Change> change;  // when both sides have a time
  double threshold = default_threshold;
  std::string reason;           // why it is broken, missing or not comparable
  std::string cause;            // the same without the case's own details, for grouping
  std::string muted;            // the policy's reason and date, when a mute covers the case
  bool lacks_evidence = false;  // both sides name it, and it is not unsupported on both
  bool unreal = false;          // it ran, but a time cannot be real
  bool work_changed = false;    // it moves another number of bytes, as its reason says
  bool of_host = false;         // the times and the change are the host's, to queue a launch
  bool bits_changed = false;    // a deterministic kernel gave other bits for the same input
  std::string lost_stability;   // "its bits now depend on alignment"
};

// Google Benchmark and NVBench both put a slash between a benchmark and its arguments.
inline std::string kernel_of(const CaseComparison& compared) {
  if (compared.id) return compared.id->op + "/" + compared.id->variant;
  if (driver_cost_named(compared.name) != nullptr) return compared.name;
  return compared.name.substr(0, compared.name.find('/', 1));
}

inline bool is_across_timers(const std::vector<EnvironmentDifference>& differences) {
  return std::ranges::count(differences, Topic::timer, &EnvironmentDifference::topic) > 0;
}

// Undecided, and not muted: what `--strict` refuses.
inline bool is_open(const CaseComparison& compared) {
  return compared.verdict == Verdict::undecided && compared.muted.empty();
}

inline bool looks_worse(const CaseComparison& compared) {
  return is_open(compared) && compared.change->looks.high >= 1;
}

// What a suspect shows: the change of its slow rounds where they stand out, or else of its median.
inline double suspected_ratio(const Change& change) {
  return change.looks.high >= 1 ? std::max(change.ratio, change.slow_end_ratio) : change.ratio;
}

inline bool is_suspect(const CaseComparison& compared) {
  return is_open(compared) && suspected_ratio(*compared.change) >= 1 + compared.threshold;
}

// Why there can be no verdict. Where several apply, the first one here leads.
enum class Cause : std::uint8_t {
  out_of_time,
  unfinished,
  unreal_times,
  incomparable,
  missing,
  short_history,
  looks_slower,
  strict,
};

constexpr auto names(Cause /*tag*/) {
  return std::to_array<std::string_view>({"out_of_time", "unfinished", "unreal_times",
                                          "incomparable", "missing", "short_history",
                                          "looks_slower", "strict"});
}

// What to do about the obstacles whose remedy depends on the command.
struct Remedies {
  std::string looks_slower =
      "Measure both sides again with `--rounds 15`, or in turns with `warpgauge ab`";
  std::string missing = "To judge the rest, add --allow-missing";
};

// What a pass rules out: apart from the noisy ones, no case is more than this much slower.
struct RuledOut {
  double slowdown = 0;  // 0.03 is 3%
  std::uint64_t noisy_cases = 0;
};

// The cases of one kernel that share a verdict.
struct Finding {
  Verdict verdict = Verdict::slower;
  std::string kernel;              // "sum/tree"; for an imported case, the start of its name
  std::string scope;               // "f32,f64 n=2^24..2^26 block=256 cold", or a single case's name
  std::vector<std::size_t> cases;  // indices into `Comparison::cases`
  std::uint64_t kernel_cases = 0;  // how many cases the kernel has in all
  std::optional<double> ratio;     // the geometric mean
  std::optional<Interval> range;   // from the least ratio to the greatest
  std::string reason;              // of the first case
  std::string muted;
};

// Over all of a kernel's cases that have a time on both sides.
struct KernelMean {
  std::string kernel;
  std::uint64_t cases = 0;
  double ratio = 1;  // the geometric mean
};

// A cost that every round measures besides its cases.
struct RoundOverhead {
  std::string what;  // "host launch cost", "empty kernel"
  double base_us = 0;
  double new_us = 0;
  Change change;
  std::optional<Area> area;
  // Where it is clearly worse on the same GPU: the `driver/` case that it fails as.
  std::optional<CaseComparison> failure;
};

// One row of a driver comparison's sign-off.
struct AreaVerdict {
  Area area = Area::results;
  std::optional<Verdict> verdict;  // nothing if it was not tested
  std::uint64_t cases = 0;
  std::uint64_t cases_with_verdict = 0;
  std::uint64_t undecided = 0;
  std::string worst;  // the case with the largest change of that verdict
  std::optional<Change> change;
};

// The fastest block size is another one, by more than noise on both sides.
struct BestBlockChange {
  std::string problem;  // "sum/tree/f32/n=1048576/cold"
  std::uint64_t base_block = 0;
  std::uint64_t new_block = 0;
  double gain = 1;  // on the new side, the old best block's time over the new best's
};

struct Comparison {
  // With exit code 0 it is `faster` if any case is, `same` if most are, and else `undecided`.
  Verdict verdict = Verdict::not_comparable;
  ExitCode exit_code = ExitCode::no_verdict;
  SideDescription base;
  SideDescription next;
  std::vector<EnvironmentDifference> differences;  // the GPU first, then the driver
  std::vector<std::string> warnings;               // whole sentences
  double threshold = default_threshold;            // where no policy rule sets another
  Allowance allowance;
  std::string allowance_reason;  // "separate machine starts"; empty when there is no allowance
  std::string procedure;         // how the sides were measured, where the command did it
  // Each says why and what to do, to follow "No verdict: ". A broken or slower case outranks them.
  std::map<Cause, std::string> obstacles;
  Remedies remedies;
  bool some_gpus_are_slower = false;  // of a fleet's model
  bool strict = false;
  bool allow_missing = false;

  std::vector<CaseComparison> cases;        // in the base's order, then the new ones
  std::map<Verdict, std::uint64_t> counts;  // has every verdict
  std::uint64_t muted_cases = 0;            // of the slower ones
  std::uint64_t not_run_cases = 0;          // that the new side planned and did not reach
  // Broken, slower, faster, missing, not comparable, then new; the largest change first.
  std::vector<Finding> findings;
  std::vector<Finding> changed_bits;  // only `kernel`, `scope` and the cases have a meaning
  std::vector<Finding> less_stable;   // the same, and `reason`
  std::vector<std::size_t> suspects;  // undecided cases past the threshold, the slowest first
  std::vector<KernelMean> kernel_means;
  std::optional<double> mean_ratio;  // geometric, over all cases with both times
  std::optional<RuledOut> ruled_out;
  std::optional<double> typical_detectable;  // the median, over the undecided cases
  std::vector<RoundOverhead> round_overheads;
  std::vector<BestBlockChange> best_blocks;
  // These two are empty unless the drivers differ.
  std::vector<AreaVerdict> areas;
  std::vector<std::string> untested;
};

}  // namespace warpgauge
