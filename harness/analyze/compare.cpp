#include "analyze/compare.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "analyze/environment.hpp"
#include "analyze/findings.hpp"
#include "core/text.hpp"

namespace warpgauge {
namespace {

// A case on both sides; null where a side lacks it.
struct Pair {
  const PooledCase* base = nullptr;
  const PooledCase* next = nullptr;

  [[nodiscard]] const CaseResult& any() const { return *(base != nullptr ? base : next)->result; }
};

bool ran(const PooledCase* pooled) {
  return pooled != nullptr && pooled->result->status == Status::ok;
}

bool has_time(const PooledCase* pooled) { return pooled != nullptr && !pooled->process_us.empty(); }

std::string outcome_of(const PooledCase& pooled, std::string_view where = "") {
  const CaseResult& result = *pooled.result;
  // Other tools have one kind of error, and do not say what it was.
  const bool vague = pooled.report->source != Source::warpgauge && is_failure(result.status);
  return fmt::format("{}{}{}{}", vague ? "error" : name_of(result.status), where,
                     result.reason.empty() ? "" : ": ", result.reason);
}

// The verdict on a case that lacks a time on one side or both, and the reason for it.
std::pair<Verdict, std::string> judge_untimed(const Pair& pair) {
  const auto [base, next] = pair;
  if (next == nullptr) {
    if (ran(base)) return {Verdict::missing, "not on the new side"};
    return {Verdict::not_comparable, outcome_of(*base, " in the base")};
  }
  const Status status = next->result->status;
  const bool imported = next->report->source != Source::warpgauge;
  if (is_failure(status)) {
    // Other tools' users mark benchmarks that do not apply with an error.
    const bool failed_before = base != nullptr && is_failure(base->result->status);
    if (imported && failed_before)
      return {Verdict::not_comparable, outcome_of(*next, " on both sides")};
    return {Verdict::broken, outcome_of(*next, failed_before ? ", and the base failed too" : "")};
  }
  if (status == Status::not_run) return {Verdict::missing, outcome_of(*next)};
  if (base == nullptr) return {Verdict::added, ran(next) ? "" : outcome_of(*next)};
  if (!ran(base)) return {Verdict::not_comparable, outcome_of(*base, " in the base")};
  if (!ran(next)) {
    // Another model of GPU has other limits; the same model has lost something that worked.
    const bool same_limits = !imported && base->report->device.name == next->report->device.name;
    return {same_limits ? Verdict::broken : Verdict::missing, outcome_of(*next)};
  }
  return {Verdict::not_comparable,
          fmt::format("a time on the {} side cannot be real", has_time(base) ? "new" : "base")};
}

bool bits_changed(const Pair& pair) {
  if (!ran(pair.base) || !ran(pair.next)) return false;
  const auto is_repeatable = [](const PooledCase& pooled) {
    const std::optional<Accuracy>& accuracy = pooled.result->accuracy;
    return accuracy && accuracy->deterministic && !accuracy->result_hash.empty() &&
           pooled.same_bits;
  };
  return is_repeatable(*pair.base) && is_repeatable(*pair.next) &&
         pair.base->report->seed == pair.next->report->seed &&
         pair.base->result->accuracy->result_hash != pair.next->result->accuracy->result_hash;
}

CaseComparison start_case(const Pair& pair, const Policy& policy) {
  CaseComparison compared{.name = pair.any().name, .id = pair.any().id};
  compared.threshold = threshold_for(policy, compared.name);
  compared.bits_changed = bits_changed(pair);
  if (has_time(pair.base)) compared.base_us = geometric_mean(pair.base->process_us);
  if (has_time(pair.next)) compared.new_us = geometric_mean(pair.next->process_us);
  if (!compared.base_us || !compared.new_us) {
    std::tie(compared.verdict, compared.reason) = judge_untimed(pair);
  } else if (const Mute* mute = mute_for(policy, compared.name)) {
    compared.muted = fmt::format("{} (until {})", mute->reason, mute->until);
  }
  return compared;
}

std::vector<Pair> pair_cases(const PooledSide& base, const PooledSide& next) {
  std::vector<Pair> pairs;
  for (const PooledCase& pooled : base.cases()) {
    pairs.push_back({&pooled, next.find(pooled.result->name)});
  }
  for (const PooledCase& pooled : next.cases()) {
    if (base.find(pooled.result->name) == nullptr) pairs.push_back({nullptr, &pooled});
  }
  return pairs;
}

std::vector<SharedCost> shared_costs(const Side& base, const Side& next, ChangeOptions options,
                                     bool alternated) {
  std::vector<SharedCost> costs;
  const auto add = [&](const char* what, std::optional<double> RoundConditions::*condition) {
    const Observations times{condition_values(base, condition), condition_values(next, condition)};
    if (times.base_us.empty() || times.new_us.empty()) return;
    const Change change = judge_changes({&times, 1}, options).front();
    costs.push_back({what, change.base_us, change.base_us * change.ratio, change});
  };
  add("empty kernel", &RoundConditions::empty_kernel_us);
  if (!alternated) options.allowance = cpu_load_allowance;
  add("host launch cost", &RoundConditions::launch_cost_us);
  return costs;
}

void add_warnings(std::vector<std::string>& warnings, const std::vector<std::string>& more) {
  warnings.insert(warnings.end(), more.begin(), more.end());
}

std::optional<std::string> weak_evidence_warning(std::span<const Observations> timed) {
  const auto single = std::ranges::count_if(timed, [](const Observations& times) {
    return times.base_us.size() == 1 && times.new_us.size() == 1;
  });
  const auto few = std::ranges::count_if(timed, [](const Observations& times) {
    return std::min(times.base_us.size(), times.new_us.size()) < 3;
  });
  constexpr const char* remedy =
      "Measure five processes a side: five rounds, or five files in a directory.";
  if (single > 0) {
    return fmt::format(
        "The evidence is weak: one process a side shows nothing of the noise between processes in "
        "{}, so a noise allowance of {:.0f}% (one standard deviation) stands in for it. {}",
        count_of(single, "case"), 100 * single_process_allowance, remedy);
  }
  if (few == 0) return std::nullopt;
  return fmt::format("The evidence is weak: a side has fewer than three processes in {}. {}",
                     count_of(few, "case"), remedy);
}

Comparison describe_context(const Side& base, const Side& next, const CompareOptions& options) {
  Comparison comparison{.base = describe_side(base),
                        .next = describe_side(next),
                        .differences = environment_differences(base, next),
                        .threshold = options.policy.threshold,
                        .strict = options.strict,
                        .allow_missing = options.allow_missing};
  if (!options.alternated) {
    const StatedAllowance stated = allowance_between(base, next);
    comparison.allowance = stated.allowance;
    comparison.allowance_reason = stated.reason;
    if (const auto warning = confounding_warning(comparison.differences)) {
      comparison.warnings.push_back(*warning);
    }
  }
  add_warnings(comparison.warnings, side_warnings(base, "base"));
  add_warnings(comparison.warnings, side_warnings(next, "new"));
  return comparison;
}

}  // namespace

void apply_change(CaseComparison& compared, const Change& change) {
  compared.change = change;
  compared.verdict = change.verdict;
  compared.base_us = change.base_us;
  compared.new_us = change.base_us * change.ratio;
}

Comparison compare_cases(const Side& base, const Side& next, const CompareOptions& options) {
  Comparison comparison = describe_context(base, next, options);
  const PooledSide pooled_base(base);
  const PooledSide pooled_next(next);

  std::vector<std::string> all_names;
  std::vector<Observations> timed;
  std::vector<std::size_t> timed_positions;
  for (const Pair& pair : pair_cases(pooled_base, pooled_next)) {
    all_names.push_back(pair.any().name);
    if (options.filter && !options.filter(all_names.back())) continue;
    const CaseComparison& compared =
        comparison.cases.emplace_back(start_case(pair, options.policy));
    if (pair.next != nullptr && pair.next->result->status == Status::not_run)
      ++comparison.not_run_cases;
    if (!compared.base_us || !compared.new_us) continue;
    timed.push_back({pair.base->process_us, pair.next->process_us, compared.threshold});
    timed_positions.push_back(comparison.cases.size() - 1);
  }

  const ChangeOptions change_options{options.false_alarm_rate, comparison.allowance,
                                     std::max(timer_step_us(base), timer_step_us(next))};
  const std::vector<Change> changes = judge_changes(timed, change_options);
  for (std::size_t index = 0; index < changes.size(); ++index) {
    apply_change(comparison.cases[timed_positions[index]], changes[index]);
  }
  comparison.shared_costs = shared_costs(base, next, change_options, options.alternated);

  if (const auto warning = weak_evidence_warning(timed)) comparison.warnings.push_back(*warning);
  if (comparison.cases.empty() && !all_names.empty()) {
    comparison.warnings.emplace_back("The filter matches no case.");
  }
  add_warnings(comparison.warnings, policy_warnings(options.policy, all_names));
  return comparison;
}

Comparison compare(const Side& base, const Side& next, const CompareOptions& options) {
  Comparison comparison = compare_cases(base, next, options);
  draw_conclusions(comparison);
  return comparison;
}

}  // namespace warpgauge
