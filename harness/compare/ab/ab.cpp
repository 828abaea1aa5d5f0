#include "compare/ab/ab.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "base/random.hpp"
#include "base/text.hpp"
#include "compare/findings.hpp"
#include "report/alignment.hpp"

namespace warpgauge {
namespace {

// The fresh rounds are judged this many times as they double, each with a share of the false
// alarms.
constexpr std::uint64_t looks = 4;

// Consecutive rounds of the same cases by both builds.
struct Series {
  std::uint64_t first_round = 0;
  std::uint64_t rounds = 0;  // that both builds finished
  double last_round_seconds = 0;
};

// A failure in any round stays.
Report part_of(Report report, const Series& series) {
  const auto is_outside = [&](const auto& part) {
    return part.round < series.first_round || part.round >= series.first_round + series.rounds;
  };
  std::erase_if(report.conditions, is_outside);
  for (CaseResult& result : report.cases) {
    std::erase_if(result.rounds, is_outside);
    if (result.status == Status::ok && result.rounds.empty()) result.status = Status::not_run;
  }
  report.complete = series.rounds >= report.rounds;
  return report;
}

class Alternation {
 public:
  explicit Alternation(const AbPlan& plan) : plan_(plan), random_(plan.seed) {}

  // Stops early when the new build fails, or another round would pass the budget.
  void extend(Series& series, std::uint64_t rounds, const std::vector<std::string>& only) {
    while (series.rounds < rounds && !out_of_time_ && !new_build_failed()) {
      const double start = plan_.elapsed_seconds();
      // Each build goes first once in every two rounds, so that a drift favours neither.
      new_first_ = series.rounds % 2 == 0 ? random_.below(2) == 1 : !new_first_;
      const std::uint64_t round = series.first_round + series.rounds;
      out_of_time_ = start + series.last_round_seconds > plan_.budget_seconds ||
                     !plan_.measure({new_first_ ? Arm::next : Arm::base, round, only}) ||
                     !plan_.measure({new_first_ ? Arm::base : Arm::next, round, only});
      if (!out_of_time_) ++series.rounds;
      series.last_round_seconds = plan_.elapsed_seconds() - start;
    }
  }

  [[nodiscard]] bool out_of_time() const { return out_of_time_; }
  [[nodiscard]] bool new_build_failed() const {
    return std::ranges::any_of(plan_.report(Arm::next).cases, is_failure, &CaseResult::status);
  }

 private:
  const AbPlan& plan_;
  Random random_;
  bool new_first_ = false;
  bool out_of_time_ = false;
};

Comparison compare_series(const AbPlan& plan, const Series& series, const CompareOptions& options) {
  Report base = part_of(plan.report(Arm::base), series);
  Report next = part_of(plan.report(Arm::next), series);
  align_names({{names_of(base, base.cases)}, {names_of(next, next.cases)}});
  return compare_cases({plan.base_label, {&base}}, {plan.new_label, {&next}}, options);
}

// Lenient, since suspicion costs only time. By the mean, even one odd process raises it.
bool needs_more_rounds(const CaseComparison& compared) {
  if (!compared.muted.empty() || !compared.change) return false;
  const Change& change = *compared.change;
  if (compared.verdict == Verdict::slower ||
      change.mean_ratio >= 1 + std::max(clear_slowdown, compared.threshold))
    return true;
  return compared.verdict == Verdict::undecided &&
         (compared.of_host || is_suspect(compared) || change.ratio >= 1 + compared.threshold / 2);
}

using Suspects = std::map<std::string, CaseComparison*>;

// Replaces each suspect's verdict by that of fresh rounds alone. The rounds that raised the
// suspicion were picked for looking slow, so they are no evidence. Returns the number of rounds.
std::uint64_t measure_again(Suspects& open, std::set<std::string>& unconfirmed, const AbPlan& plan,
                            Alternation& alternation, CompareOptions options) {
  const double rate_per_case = options.false_alarm_rate / static_cast<double>(looks * open.size());
  options.filter = [&](std::string_view name) { return open.contains(std::string(name)); };
  Series fresh{.first_round = plan.rounds};
  for (std::uint64_t look = 1; look <= looks && !open.empty() && !alternation.out_of_time();
       ++look) {
    std::vector<std::string> only;
    for (const auto& [name, compared] : open) only.push_back(name);
    alternation.extend(fresh, plan.rounds << (look - 1), only);
    options.false_alarm_rate = rate_per_case * static_cast<double>(open.size());

    bool decisive = false;
    for (CaseComparison& again : compare_series(plan, fresh, options).cases) {
      const bool judged = again.change && fresh.rounds >= least_ab_rounds;
      if (!judged && again.verdict != Verdict::broken) continue;
      decisive |= again.verdict == Verdict::slower || again.verdict == Verdict::broken;
      const auto suspect = open.find(again.name);
      // What strikes only some processes can miss a few in a row.
      const Change& before = *suspect->second->change;
      const bool was_uneven = look == 1 && before.mean_ratio >= before.ratio + clear_slowdown;
      const bool worth_more =
          judged && again.verdict != Verdict::slower && (was_uneven || needs_more_rounds(again));
      unconfirmed.erase(again.name);
      *suspect->second = std::move(again);
      if (!worth_more) open.erase(suspect);
    }
    if (decisive && !plan.of_drivers) break;
  }
  return fresh.rounds;
}

void settle_suspects(Comparison& comparison, const AbPlan& plan, Alternation& alternation,
                     const CompareOptions& options) {
  Suspects open;
  std::set<std::string> unconfirmed;  // looked slower, and fresh rounds have yet to say
  for (CaseComparison& compared : comparison.cases) {
    if (!needs_more_rounds(compared)) continue;
    open[compared.name] = &compared;
    if (compared.verdict == Verdict::slower) {
      compared.reason = "not measured again";
      unconfirmed.insert(compared.name);
    }
    compared.verdict = compared.change->verdict = Verdict::undecided;
  }
  if (open.empty() || alternation.new_build_failed()) return;

  const std::size_t suspects = open.size();
  const std::uint64_t rounds = measure_again(open, unconfirmed, plan, alternation, options);
  comparison.procedure +=
      fmt::format(", then {} for {} more", count_of(suspects, "suspect case"), rounds);
  if (!unconfirmed.empty()) {
    comparison.obstacles[Cause::out_of_time] =
        alternation.out_of_time()
            ? "the time budget ended before a likely slowdown could be confirmed. Raise --budget"
            : "a likely slowdown could not be measured again. Run `warpgauge ab` again";
  }
}

}  // namespace

AbResult run_ab(const AbPlan& plan, CompareOptions options) {
  options.alternated = true;
  Alternation alternation(plan);
  Series sweep;
  alternation.extend(sweep, plan.rounds, {});
  Comparison comparison = compare_series(plan, sweep, options);
  comparison.procedure =
      fmt::format("The {} took turns for {}", plan.of_drivers ? "drivers" : "builds",
                  count_of(sweep.rounds, "round"));
  comparison.remedies.looks_slower =
      "Run `warpgauge ab` again, with more --rounds and a larger --budget";
  settle_suspects(comparison, plan, alternation, options);

  if (alternation.out_of_time()) {
    comparison.warnings.push_back(fmt::format(
        "The time budget of {:g} s ended the measuring. Raise --budget, or select fewer cases.",
        plan.budget_seconds));
    if (sweep.rounds < least_ab_rounds) {
      comparison.obstacles[Cause::out_of_time] =
          fmt::format("the time budget allowed {}, and a verdict needs {}. Raise --budget",
                      count_of(sweep.rounds, "round"), least_ab_rounds);
    }
  }
  draw_conclusions(comparison);
  return {std::move(comparison), part_of(plan.report(Arm::base), sweep),
          part_of(plan.report(Arm::next), sweep)};
}

}  // namespace warpgauge
