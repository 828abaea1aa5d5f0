#include "compare/round_overheads.hpp"

#include <algorithm>

#include "compare/environment.hpp"
#include "compare/pairing.hpp"
#include "report/timer_grid.hpp"

namespace warpgauge {
namespace {

// These two decide with so small a share of the false alarms that the cases keep theirs.
constexpr double share_of_alarms = 0.1;

Observations observed(const Side& base, const Side& next,
                      std::optional<double> RoundConditions::*condition) {
  return {condition_values(base, condition), condition_values(next, condition)};
}

RoundOverhead judged(const char* what, const Observations& times, double rate) {
  const Change change = judge_changes({&times, 1}, rate).front();
  return {what, change.base_us, median(times.new_us), change};
}

}  // namespace

std::vector<RoundOverhead> round_overheads(const Side& base, const Side& next,
                                           const Comparison& context,
                                           const CompareOptions& options) {
  std::vector<RoundOverhead> costs;
  Observations empty = observed(base, next, &RoundConditions::empty_kernel_us);
  if (has_both_sides(empty) && !is_across_timers(context.differences)) {
    empty.allowance =
        context.allowance + Allowance{.time_us = timer_grid(*base.reports.front()).rounding_us()};
    costs.push_back(judged("empty kernel", empty, options.false_alarm_rate));
  }

  const bool same_gpus = are_same_gpus(base, next);
  const auto add = [&](const char* what, const std::string& name, Observations times) {
    if (!has_both_sides(times)) return;
    const DriverCost& cost = *driver_cost_named(name);
    times.threshold = threshold_for(options.policy, name);
    if (!options.alternated) times.allowance = host_allowance(cost, same_gpus);
    RoundOverhead& shared =
        costs.emplace_back(judged(what, times, share_of_alarms * options.false_alarm_rate));
    shared.area = cost.area;
    if (!same_gpus || shared.change.verdict != Verdict::slower ||
        (options.filter && !options.filter(name)))
      return;
    CaseComparison failure{.name = name, .new_us = shared.new_us, .threshold = times.threshold};
    failure.reason = std::string("from the ") + what + " that every round measures";
    failure.muted = mute_note(options.policy, name);
    apply_change(failure, shared.change);
    shared.failure = failure;
  };
  add("host launch cost", "driver/launch-queue",
      observed(base, next, &RoundConditions::launch_cost_us));
  Observations copies = observed(base, next, &RoundConditions::copy_gb_per_s);
  for (std::vector<double>* side : {&copies.base_us, &copies.new_us}) {
    for (double& value : *side) value = 2e6 / value;  // a gigabyte is read, and written
  }
  add("copy of 1 GB", "driver/copy-device", copies);
  return costs;
}

}  // namespace warpgauge
