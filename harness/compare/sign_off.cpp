#include "compare/sign_off.hpp"

#include <algorithm>
#include <cmath>

namespace warpgauge {
namespace {

using Cases = std::vector<CaseComparison>;

// The most urgent verdict that any case has. In an area that is the same or faster, up to half of
// the cases may be undecided, but none that looks slower.
AreaVerdict verdict_of(Area area, const Cases& cases) {
  using enum Verdict;
  AreaVerdict row{.area = area, .cases = cases.size()};
  row.undecided = std::ranges::count(cases, undecided, &CaseComparison::verdict);
  const bool has_suspect = std::ranges::any_of(cases, is_suspect);
  const bool is_in_doubt = has_suspect || 2 * row.undecided > row.cases;
  for (const Verdict verdict : {broken, slower, missing, faster, same, undecided}) {
    if (is_in_doubt && (verdict == faster || verdict == same)) continue;
    for (const CaseComparison& each : cases) {
      if (each.verdict != verdict || (verdict == undecided && has_suspect && !is_suspect(each)))
        continue;
      const double ratio = each.change ? each.change->ratio : 1;
      if (++row.cases_with_verdict > 1 &&
          std::abs(std::log(ratio)) <= std::abs(std::log(row.change ? row.change->ratio : 1)))
        continue;
      row.verdict = verdict;
      row.worst = each.name;
      row.change = each.change;
    }
    if (row.verdict) break;
  }
  return row;
}

Cases cases_of(Area area, const Comparison& comparison) {
  Cases cases;
  for (CaseComparison each : comparison.cases) {
    const DriverCost* const cost = driver_cost_named(each.name);
    if (area == Area::results) {
      // Other tools' files say nothing of the results, unless there is an error.
      if (each.verdict == Verdict::broken) cases.push_back(each);
      if (each.change && (each.id || cost != nullptr))
        cases.push_back({.name = each.name, .verdict = Verdict::same});
    } else if (area == (cost != nullptr ? cost->area : Area::kernels) &&
               each.verdict != Verdict::added && each.verdict != Verdict::not_comparable) {
      cases.push_back(std::move(each));
    }
  }
  for (const RoundOverhead& cost : comparison.round_overheads) {
    const bool stands_in =
        cost.area == area && std::ranges::none_of(cases, [](const CaseComparison& each) {
          return driver_cost_named(each.name) != nullptr;
        });
    if (!stands_in) continue;
    // One that fails the comparison is among its cases.
    const Verdict verdict =
        cost.change.verdict == Verdict::slower ? Verdict::undecided : cost.change.verdict;
    cases.push_back({.name = cost.what, .verdict = verdict, .change = cost.change});
  }
  return cases;
}

}  // namespace

void sign_off(Comparison& comparison) {
  const auto differs = [&](Topic topic) {
    return std::ranges::count(comparison.differences, topic, &EnvironmentDifference::topic) > 0;
  };
  if (!differs(Topic::driver) && !differs(Topic::kernel_module)) return;
  for (std::size_t index = 0; index < names(Area{}).size(); ++index) {
    const auto area = static_cast<Area>(index);
    comparison.areas.push_back(verdict_of(area, cases_of(area, comparison)));
  }
  const auto costs = std::ranges::count_if(comparison.cases, [](const CaseComparison& each) {
    return each.change && driver_cost_named(each.name) != nullptr;
  });
  std::vector<std::string>& untested = comparison.untested;
  if (costs < std::ssize(driver_costs) / 2)
    untested.emplace_back("most of the driver's own costs (--preset driver)");
  if (!comparison.next.ran_ptx)
    untested.emplace_back("the kernels as the driver compiles them (--jit)");
  if (comparison.next.knows_kernel_module && !differs(Topic::kernel_module) &&
      (comparison.base.knows_kernel_module ||
       comparison.next.driver.starts_with(comparison.base.driver)))
    untested.emplace_back("the kernel module, which was the same");
  untested.emplace_back("graphics, traffic between GPUs, and long runs");
}

}  // namespace warpgauge
