#include "compare/constant_slowdown.hpp"

#include <set>

#include "base/mapped.hpp"

namespace warpgauge {

namespace {

// The short cases are those within this factor of the shortest.
constexpr double short_factor = 2;

// As one case: in each process, the median of the members' times, each over its baseline.
Observations as_one(const std::vector<std::size_t>& members, std::span<const Observations> times) {
  const auto levels_us =
      mapped(members, [&](std::size_t at) { return geometric_mean(times[at].base_us); });
  const double usual_us = median(levels_us);
  Observations whole = times[members.front()];
  for (const auto side : {&Observations::base_us, &Observations::new_us}) {
    for (std::size_t process = 0; process < (whole.*side).size(); ++process) {
      auto level_us = levels_us.begin();
      (whole.*side)[process] = usual_us * median(mapped(members, [&](std::size_t at) {
                                 return (times[at].*side)[process] / *level_us++;
                               }));
    }
  }
  whole.allowance.placement_us /= std::sqrt(members.size());
  whole.threshold = median(mapped(members, [&](std::size_t at) { return times[at].threshold; }));
  return whole;
}

}  // namespace

void judge_short_cases(std::span<CaseComparison* const> cases, std::span<const Observations> times,
                       double rate) {
  constexpr std::size_t least_members = 3;
  std::vector<std::size_t> members;
  for (std::size_t at = 0; at < cases.size(); ++at) {
    if (cases[at]->muted.empty() && driver_cost_named(cases[at]->name) == nullptr &&
        times[at].excused_us.low == times[at].excused_us.high)
      members.push_back(at);
  }
  if (members.empty()) return;
  const auto base_us = [&](std::size_t at) { return *cases[at]->base_us; };
  const auto processes = [&](std::size_t at) {
    return std::pair(times[at].base_us.size(), times[at].new_us.size());
  };
  const double longest_us = short_factor * base_us(std::ranges::min(members, {}, base_us));
  std::erase_if(members, [&](std::size_t at) { return base_us(at) > longest_us; });
  // Only cases from the same processes can be taken together.
  const auto usual = most_common(mapped(members, processes));
  std::erase_if(members, [&](std::size_t at) { return processes(at) != usual; });
  if (members.size() < least_members) return;

  const Observations whole = as_one(members, times);
  if (judge_changes({&whole, 1}, rate).front().verdict != Verdict::slower) return;
  for (const std::size_t at : members) {
    CaseComparison& each = *cases[at];
    if (each.verdict != Verdict::undecided || each.change->ratio < 1 + each.threshold) continue;
    each.verdict = each.change->verdict = Verdict::slower;
    each.reason = "judged together with the other short cases";
  }
}

ConstantSlowdown constant_slowdown(const std::vector<CaseComparison>& cases) {
  std::vector<const CaseComparison*> timed;
  for (const CaseComparison& each : cases) {
    if (each.change && !each.of_host && driver_cost_named(each.name) == nullptr)
      timed.push_back(&each);
  }
  if (timed.empty()) return {};
  std::ranges::sort(timed, {}, &CaseComparison::base_us);
  const auto added_us = [](const CaseComparison* each) { return *each->new_us - *each->base_us; };
  const auto longer = std::ranges::upper_bound(timed, short_factor * *timed[0]->base_us, {},
                                               &CaseComparison::base_us);
  ConstantSlowdown cost{median(mapped(std::span(timed.begin(), longer), added_us))};
  // A slowdown in proportion to the time is no constant cost, and nor is one that few cases have.
  const double share = cost.time_us / *timed[0]->base_us;
  if (share < timed[0]->threshold || longer == timed.end() ||
      median(mapped(std::span(longer, timed.end()), [](const CaseComparison* each) {
        return each->change->ratio - 1;
      })) > share / 2) {
    return {};
  }
  std::set<std::string> kernels;
  for (std::size_t at = 0; at < cases.size(); ++at) {
    const CaseComparison& each = cases[at];
    if (each.verdict != Verdict::slower || !each.muted.empty() || each.change->uneven ||
        each.of_host || driver_cost_named(each.name) != nullptr)
      continue;
    const double least_us =
        std::min(added_us(&each), (each.change->interval.low - 1) * *each.base_us);
    if (least_us > 1.5 * cost.time_us + each.threshold * *each.base_us) continue;
    cost.cases.push_back(at);
    kernels.insert(kernel_of(each));
  }
  return kernels.size() < 2 ? ConstantSlowdown{} : cost;
}

}  // namespace warpgauge
