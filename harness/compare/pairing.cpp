#include "compare/pairing.hpp"

#include <fmt/format.h>
#include "base/text.hpp"
#include "compare/environment.hpp"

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

bool is_unsupported(const PooledCase* pooled) {
  return pooled != nullptr && pooled->result->status == Status::unsupported;
}

bool has_time(const PooledCase* pooled) { return pooled != nullptr && !pooled->process_us.empty(); }

// The verdict on a case that lacks a time on one side or both.
struct Untimed {
  Verdict verdict;
  std::string cause;
  std::string details;
};

Untimed because_of(const PooledCase& pooled, Verdict verdict, std::string_view where = "") {
  const CaseResult& result = *pooled.result;
  // Other tools have one kind of error, and do not say what it was.
  const bool vague = pooled.report->source != Source::warpgauge && is_failure(result.status);
  return {verdict, fmt::format("{}{}", vague ? "error" : name_of(result.status), where),
          result.reason};
}

Untimed judge_untimed(const Pair& pair) {
  using enum Verdict;
  const auto [base, next] = pair;
  if (next == nullptr) {
    if (ran(base)) return {missing, "not on the new side"};
    return because_of(*base, not_comparable, " in the base");
  }
  const Status status = next->result->status;
  const bool imported = next->report->source != Source::warpgauge;
  if (is_failure(status)) {
    // Other tools' users mark benchmarks that do not apply with an error.
    const bool failed_before = base != nullptr && is_failure(base->result->status);
    if (imported && failed_before) return because_of(*next, not_comparable, " on both sides");
    return because_of(*next, broken, failed_before ? ", and the base failed too" : "");
  }
  if (status == Status::not_run) return because_of(*next, missing);
  if (ran(next) && !has_time(next))
    return {not_comparable, "a time on the new side cannot be real"};
  if (base == nullptr) return ran(next) ? Untimed{added} : because_of(*next, added);
  if (!ran(base)) {
    const bool alike = status == base->result->status;
    return because_of(*base, not_comparable, alike ? " on both sides" : " in the base");
  }
  if (!ran(next)) {
    // Another model of GPU has other limits; the same model has lost something that worked.
    const bool same_limits = !imported && base->report->device.name == next->report->device.name;
    return because_of(*next, same_limits ? broken : missing);
  }
  return {not_comparable, "a time on the base side cannot be real"};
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
         pair.base->result->accuracy->on_distinct_rows ==
             pair.next->result->accuracy->on_distinct_rows &&
         pair.base->result->accuracy->result_hash != pair.next->result->accuracy->result_hash;
}

std::string lost_stability(const Pair& pair) {
  if (!ran(pair.base) || !ran(pair.next)) return "";
  const BitStability before = pair.base->result->bits.value_or(BitStability{});
  const BitStability after = pair.next->result->bits.value_or(BitStability{});
  std::vector<std::string> lost;
  for (const BitProperty& property : bit_properties) {
    if (before.*property.held != true || after.*property.held != false) continue;
    lost.emplace_back(property.lost);
    if (property.held == &BitStability::row_counts)
      lost.back() += fmt::format(" (they differ from {} rows)", after.differs_from_rows);
  }
  return lost.empty() ? "" : "its bits now " + join(lost, " and ");
}

// Empty unless the bytes differ by more than an import's rounding explains.
std::string work_change(const Pair& pair, const CaseComparison& compared) {
  const std::uint64_t before = pair.base->result->bytes_moved.value_or(0);
  const std::uint64_t after = pair.next->result->bytes_moved.value_or(0);
  if (before == 0 || after == 0 || 20 * std::min(before, after) > 19 * std::max(before, after))
    return "";
  return fmt::format("its work changed from {} to {}, so {:.4g} GB/s became {:.4g} GB/s",
                     format_bytes(before), format_bytes(after),
                     static_cast<double>(before) / 1e3 / *compared.base_us,
                     static_cast<double>(after) / 1e3 / *compared.new_us);
}

CaseComparison start_case(const Pair& pair, const Policy& policy) {
  CaseComparison compared{.name = pair.any().name, .id = pair.any().id};
  compared.threshold = threshold_for(policy, compared.name);
  compared.bits_changed = bits_changed(pair);
  compared.lost_stability = lost_stability(pair);
  if (has_time(pair.base)) compared.base_us = median(pair.base->process_us);
  if (has_time(pair.next)) compared.new_us = median(pair.next->process_us);
  if (!has_both_times(compared)) {
    const auto [verdict, cause, details] = judge_untimed(pair);
    compared.verdict = verdict;
    compared.lacks_evidence = pair.base != nullptr && pair.next != nullptr &&
                              !(is_unsupported(pair.base) && is_unsupported(pair.next));
    compared.unreal = std::ranges::any_of(std::array{pair.base, pair.next}, [&](auto* side) {
      return ran(pair.next) && ran(side) && !has_time(side);
    });
    compared.cause = cause;
    compared.reason = details.empty() ? cause : cause + ": " + details;
  } else {
    compared.muted = mute_note(policy, compared.name);
    compared.reason = work_change(pair, compared);
    compared.work_changed = !compared.reason.empty();
    if (compared.work_changed) compared.cause = "other work";
  }
  return compared;
}

Observations times_of(const Pair& pair, const CaseComparison& compared, bool alternated,
                      double rounding_us) {
  Observations times{.threshold = compared.threshold};
  if (compared.base_us) times.base_us = pair.base->process_us;
  if (compared.new_us) times.new_us = pair.next->process_us;
  if (!has_both_sides(times)) return times;
  if (const DriverCost* cost = driver_cost_named(compared.name); cost != nullptr && !alternated)
    times.allowance =
        host_allowance(*cost, pair.base->report->device.uuid == pair.next->report->device.uuid);
  if (pair.next->result->on_host) return times;
  times.allowance = {.time_us = rounding_us};
  times.excused_us = timer_difference_us(
      pair.base->report->timer, pair.next->report->timer,
      *(pair.next->result->passes.empty() ? pair.base : pair.next)->result, *compared.base_us);
  return times;
}

// A host is far noisier than a GPU, and its time only matters by the microsecond.
Observations host_times_of(const Pair& pair, const CaseComparison& compared, bool alternated) {
  constexpr double least_rise_us = 5;
  if (!has_both_times(compared) || pair.base->host_us.empty()) return {};
  const DriverCost& queueing = *driver_cost_named("driver/launch-queue");
  Observations times{pair.base->host_us, pair.next->host_us,
                     std::max({compared.threshold, queueing.threshold,
                               least_rise_us / median(pair.base->host_us)})};
  if (!alternated)
    times.allowance =
        host_allowance(queueing, pair.base->report->device.uuid == pair.next->report->device.uuid);
  return times;
}

std::vector<Pair> pairs_of(const PooledSide& base, const PooledSide& next) {
  std::vector<Pair> pairs;
  for (const PooledCase& pooled : base.cases()) {
    pairs.push_back({&pooled, next.find(pooled.result->name)});
  }
  for (const PooledCase& pooled : next.cases()) {
    if (base.find(pooled.result->name) == nullptr) pairs.push_back({nullptr, &pooled});
  }
  return pairs;
}

}  // namespace

PairedCases pair_cases(const Side& base, const Side& next, const Policy& policy,
                       const NameFilter& filter, bool alternated) {
  const PooledSide pooled_base(base);
  const PooledSide pooled_next(next);
  PairedCases paired;
  for (const Pair& pair : pairs_of(pooled_base, pooled_next)) {
    paired.all_names.push_back(pair.any().name);
    if (filter && !filter(paired.all_names.back())) continue;
    const CaseComparison& compared = paired.cases.emplace_back(start_case(pair, policy));
    if (pair.next != nullptr && pair.next->result->status == Status::not_run)
      ++paired.not_run_cases;
    paired.host_times.push_back(host_times_of(pair, compared, alternated));
    paired.times.push_back(
        times_of(pair, compared, alternated,
                 std::max(pooled_base.rounding_us(), pooled_next.rounding_us())));
  }
  return paired;
}

std::vector<std::string> selection_warnings(const PairedCases& paired, const Policy& policy) {
  std::vector<std::string> warnings = policy_warnings(policy, paired.all_names);
  if (paired.cases.empty() && !paired.all_names.empty()) {
    warnings.emplace(warnings.begin(), "The filter matches no case.");
  }
  return warnings;
}

}  // namespace warpgauge
