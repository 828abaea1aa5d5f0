#include "compare/overall.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/mapped.hpp"
#include "base/text.hpp"

namespace warpgauge {
namespace {

using CaseList = std::vector<const CaseComparison*>;

template <typename Holds>
CaseList cases_where(const std::vector<CaseComparison>& cases, Holds holds) {
  CaseList chosen;
  for (const CaseComparison& each : cases) {
    if (holds(each)) chosen.push_back(&each);
  }
  return chosen;
}

bool is_judged(const CaseComparison& each) { return each.change && each.muted.empty(); }

std::string some_names(const CaseList& cases) {
  return join_some(mapped(cases, &CaseComparison::name), 2);
}

std::string about(const CaseList& cases) {
  const double ratio = median(
      mapped(cases, [](const CaseComparison* each) { return suspected_ratio(*each->change); }));
  return fmt::format("about {:.0f}% slower", 100 * (ratio - 1));
}

// Noise makes about as many cases look better as worse, and seldom this many more.
constexpr std::ptrdiff_t many_cases = 10;

void add_obstacles(Comparison& comparison) {
  const auto add = [&](Cause cause, const std::string& text) {
    comparison.obstacles.try_emplace(cause, text);
  };
  const auto with = [&](Verdict verdict) {
    return cases_where(comparison.cases,
                       [=](const CaseComparison& each) { return each.verdict == verdict; });
  };
  const CaseList unreal = cases_where(comparison.cases, std::mem_fn(&CaseComparison::unreal));
  if (!unreal.empty()) {
    add(Cause::unreal_times,
        fmt::format("the times of {} cannot be real ({}). Check that they do their work, and "
                    "measure again",
                    count_of(unreal.size(), "case"), some_names(unreal)));
  }

  const auto lacking = cases_where(comparison.cases, [](const CaseComparison& each) {
    return each.verdict == Verdict::not_comparable && each.lacks_evidence && !each.unreal;
  });
  const auto compared =
      cases_where(comparison.cases, [](auto& each) { return each.change.has_value(); });
  if (compared.empty() && comparison.obstacles.empty()) {
    add(Cause::incomparable,
        "no case has a time on both sides. Measure both with the same options");
  } else if (lacking.size() > compared.size() &&
             !comparison.obstacles.contains(Cause::short_history)) {
    add(Cause::incomparable,
        fmt::format("{} of {} cannot be compared. Measure the base again", lacking.size(),
                    count_of(comparison.cases.size(), "case")));
  }

  if (comparison.obstacles.contains(Cause::out_of_time)) return;  // which explains the rest
  if (comparison.not_run_cases > 0) {
    comparison.obstacles[Cause::unfinished] =
        fmt::format("the new side stopped with {} not run. Finish it with `warpgauge run --resume`",
                    count_of(comparison.not_run_cases, "case"));
  } else if (const CaseList lost = with(Verdict::missing);
             !lost.empty() && !comparison.allow_missing) {
    add(Cause::missing,
        fmt::format("the new side is missing {} ({}). {}", count_of(lost.size(), "case"),
                    some_names(lost), comparison.remedies.missing));
  }

  if (const std::string what = what_looks_slower(comparison.cases); !what.empty())
    add(Cause::looks_slower, fmt::format("{}, but the noise leaves that undecided. {}", what,
                                         comparison.remedies.looks_slower));
  if (const CaseList open = cases_where(comparison.cases, is_open);
      comparison.strict && !open.empty())
    add(Cause::strict, count_of(open.size(), "case") + " undecided, and --strict is given");
}

// A whole percentage that holds for nineteen cases in twenty, and is at least the threshold.
RuledOut ruled_out_by(const CaseList& timed, double threshold) {
  auto limits = mapped(timed, [](const CaseComparison* each) { return each->change->at_most - 1; });
  std::ranges::sort(limits);
  double limit = limits[limits.size() * 19 / 20];
  if (limits.back() < 1.25 * limit) limit = limits.back();  // too near to be worth an exception
  const double slowdown = limit <= threshold ? threshold : std::ceil(100 * limit) / 100;
  return {slowdown,
          static_cast<std::uint64_t>(limits.end() - std::ranges::upper_bound(limits, slowdown))};
}

Verdict verdict_for(Cause cause) {
  if (cause == Cause::unfinished || cause == Cause::missing) return Verdict::missing;
  const bool lacks_times = cause == Cause::unreal_times || cause == Cause::incomparable;
  return lacks_times ? Verdict::not_comparable : Verdict::undecided;
}

}  // namespace

std::string what_looks_slower(const std::vector<CaseComparison>& cases) {
  const CaseList timed = cases_where(cases, is_judged);
  CaseList worse;
  std::map<std::string, std::pair<CaseList, std::size_t>> kernels;  // the worse cases, of how many
  std::ptrdiff_t better = 0;
  for (const CaseComparison* each : timed) {
    auto& [own, count] = kernels[kernel_of(*each)];
    ++count;
    if (looks_worse(*each)) own.push_back(worse.emplace_back(each));
    if (each->verdict == Verdict::undecided && each->change->looks.low <= -1) ++better;
  }
  const bool is_lone = worse.size() == 1 && timed.size() > 2;
  if (!worse.empty() && !is_lone &&
      (4 * worse.size() >= timed.size() || std::ssize(worse) >= many_cases + 2 * better)) {
    return fmt::format("{} of {} look{} {}", worse.size(), count_of(timed.size(), "case"),
                       worse.size() == 1 ? "s" : "", about(worse));
  }

  std::vector<std::string> names;
  worse.clear();
  for (const auto& [name, kernel] : kernels) {
    const auto& [own, count] = kernel;
    if (2 * own.size() <= count) continue;
    // A kernel's only case is a lone suspect too, unless most of its rounds are twice as far off.
    const Change& first = *own.front()->change;
    if (count == 1 && (first.looks.low < 2 || first.observations < 3)) continue;
    names.push_back(name);
    worse.insert(worse.end(), own.begin(), own.end());
  }
  if (names.empty()) return "";
  return fmt::format("{} look{} {}", join_some(names, 3), names.size() == 1 ? "s" : "",
                     about(worse));
}

void require_finished(Comparison& comparison, const Side& side, std::string_view side_name) {
  if (std::ranges::all_of(side.reports, &Report::complete)) return;
  comparison.obstacles[Cause::unfinished] = fmt::format(
      "a run of the {} side did not finish. Finish it with `warpgauge run --resume`", side_name);
}

void decide_overall(Comparison& comparison) {
  const CaseList timed = cases_where(comparison.cases, is_judged);
  add_obstacles(comparison);
  if (!timed.empty()) comparison.ruled_out = ruled_out_by(timed, comparison.threshold);

  const auto count = [&](Verdict verdict) { return comparison.counts[verdict]; };
  const auto conclude = [&](Verdict verdict, ExitCode code) {
    comparison.verdict = verdict;
    comparison.exit_code = code;
  };
  if (count(Verdict::broken) > 0) return conclude(Verdict::broken, ExitCode::failure);
  if (count(Verdict::slower) > comparison.muted_cases)
    return conclude(Verdict::slower, ExitCode::regression);
  if (!comparison.obstacles.empty())
    return conclude(verdict_for(comparison.obstacles.begin()->first), ExitCode::no_verdict);
  if (count(Verdict::faster) > 0) return conclude(Verdict::faster, ExitCode::fine);
  const bool is_same = count(Verdict::same) >= count(Verdict::undecided) + count(Verdict::slower);
  conclude(is_same ? Verdict::same : Verdict::undecided, ExitCode::fine);
}

int urgency(Verdict verdict, ExitCode code) {
  constexpr std::array rising{Verdict::same,      Verdict::added,          Verdict::faster,
                              Verdict::undecided, Verdict::not_comparable, Verdict::missing,
                              Verdict::slower,    Verdict::broken};
  const auto rank = static_cast<int>(std::ranges::find(rising, verdict) - rising.begin());
  return code == ExitCode::fine ? rank : rank + static_cast<int>(rising.size());
}

Verdict overall_verdict(std::span<const Comparison> comparisons) {
  const auto rank = [](const Comparison& each) { return urgency(each.verdict, each.exit_code); };
  return std::ranges::max_element(comparisons, {}, rank)->verdict;
}

ExitCode overall_exit_code(std::span<const Comparison> comparisons) {
  ExitCode code = ExitCode::fine;
  for (const Comparison& comparison : comparisons) code = most_urgent(code, comparison.exit_code);
  return code;
}

}  // namespace warpgauge
