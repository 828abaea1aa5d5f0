#include "compare/findings.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>
#include <tuple>

#include "base/text.hpp"
#include "compare/constant_slowdown.hpp"
#include "compare/overall.hpp"
#include "compare/sign_off.hpp"

namespace warpgauge {
namespace {

using Cases = std::vector<CaseComparison>;
using Indices = std::vector<std::size_t>;

std::ptrdiff_t listing_order(Verdict verdict) {
  constexpr std::array order{Verdict::broken,  Verdict::slower,         Verdict::faster,
                             Verdict::missing, Verdict::not_comparable, Verdict::added};
  return std::ranges::find(order, verdict) - order.begin();
}

std::string scope_of(const Cases& cases, const Indices& members) {
  const CaseComparison& first = cases[members.front()];
  if (members.size() == 1 && !(first.id && shape_of(*first.id))) return first.name;
  std::vector<std::string> shapes;
  std::set<std::string> types;
  std::set<std::string> caches;
  std::set<std::uint64_t> sizes;
  std::set<std::uint64_t> blocks;
  std::vector<std::string> external_names;
  for (const std::size_t member : members) {
    const std::optional<CaseId>& id = cases[member].id;
    if (!id) {
      external_names.push_back(cases[member].name);
      continue;
    }
    types.emplace(name_of(id->type));
    caches.emplace(name_of(id->cache));
    if (!shape_of(*id)) {
      sizes.insert(id->size);
    } else if (std::ranges::count(shapes, size_text(*id)) == 0) {
      shapes.push_back(size_text(*id));
    }
    blocks.insert(id->block);
  }
  if (!external_names.empty()) return join_some(external_names, 2);

  const auto span_of = [](const std::set<std::uint64_t>& values, auto format) {
    return format(*values.begin()) + (values.size() > 1 ? ".." + format(*values.rbegin()) : "");
  };
  std::vector<std::string> block_names;
  const bool has_automatic = blocks.erase(automatic) > 0;
  if (!blocks.empty()) block_names.push_back(span_of(blocks, block_name));
  if (has_automatic) block_names.push_back(block_name(automatic));
  if (!sizes.empty()) shapes.insert(shapes.begin(), "n=" + span_of(sizes, format_size));
  return fmt::format("{} {} block={} {}", join({types.begin(), types.end()}, ","),
                     join_some(shapes, 3), join(block_names, ","),
                     join({caches.begin(), caches.end()}, ","));
}

std::vector<double> ratios_of(const Cases& cases, const Indices& members) {
  std::vector<double> ratios;
  for (const std::size_t member : members) {
    if (cases[member].change) ratios.push_back(cases[member].change->ratio);
  }
  return ratios;
}

Finding finding_of(const Cases& cases, Indices members, std::size_t kernel_cases) {
  const CaseComparison& first = cases[members.front()];
  Finding finding{.verdict = first.verdict,
                  .kernel = kernel_of(first),
                  .scope = scope_of(cases, members),
                  .kernel_cases = kernel_cases,
                  .reason = first.reason,
                  .muted = first.muted};
  if (const std::vector<double> ratios = ratios_of(cases, members); !ratios.empty()) {
    finding.ratio = geometric_mean(ratios);
    finding.range = {std::ranges::min(ratios), std::ranges::max(ratios)};
  }
  finding.cases = std::move(members);
  return finding;
}

void add_kernel(Comparison& comparison, const std::string& kernel, const Indices& members,
                const Indices& told_already) {
  const Cases& cases = comparison.cases;
  // The cause keeps a crash apart from a wrong result.
  std::map<std::tuple<Verdict, std::string, std::string>, Indices> groups;
  Indices changed_bits;
  Indices less_stable;
  for (const std::size_t member : members) {
    const CaseComparison& compared = cases[member];
    if (compared.bits_changed) changed_bits.push_back(member);
    if (!compared.lost_stability.empty()) less_stable.push_back(member);
    if (compared.verdict == Verdict::same || compared.verdict == Verdict::undecided) continue;
    if (std::ranges::binary_search(told_already, member)) continue;
    groups[{compared.verdict, compared.muted, compared.cause}].push_back(member);
  }
  for (auto& [key, group] : groups) {
    comparison.findings.push_back(finding_of(cases, std::move(group), members.size()));
  }
  if (!less_stable.empty()) {
    comparison.less_stable.push_back(finding_of(cases, less_stable, members.size()));
    comparison.less_stable.back().reason = cases[less_stable.front()].lost_stability;
  }
  if (!changed_bits.empty()) {
    comparison.changed_bits.push_back(finding_of(cases, changed_bits, members.size()));
  }
  if (const std::vector<double> ratios = ratios_of(cases, members); !ratios.empty()) {
    comparison.kernel_means.push_back({kernel, ratios.size(), geometric_mean(ratios)});
  }
}

// Counts only a change of best block that a significant change in one of the two accounts for.
std::vector<BestBlockChange> best_block_changes(const Cases& cases) {
  std::map<std::string, std::vector<const CaseComparison*>> problems;
  for (const CaseComparison& compared : cases) {
    if (!compared.id || !compared.change || compared.of_host || compared.id->block == automatic)
      continue;
    std::string problem = compared.name;
    const std::size_t start = problem.rfind("/block=");
    problem.erase(start, problem.find('/', start + 1) - start);
    problems[problem].push_back(&compared);
  }
  std::vector<BestBlockChange> changes;
  for (const auto& [problem, shapes] : problems) {
    const CaseComparison& before = *std::ranges::min(shapes, {}, &CaseComparison::base_us);
    const CaseComparison& after = *std::ranges::min(shapes, {}, &CaseComparison::new_us);
    const double gain = *before.new_us / *after.new_us;
    const bool explained = before.verdict == Verdict::slower || after.verdict == Verdict::faster;
    const double noise = before.change->interval.high / before.change->ratio;
    if (explained && gain > std::max(1 + before.threshold, noise)) {
      changes.push_back({problem, before.id->block, after.id->block, gain});
    }
  }
  std::ranges::stable_sort(changes, std::greater(), &BestBlockChange::gain);
  return changes;
}

}  // namespace

void draw_conclusions(Comparison& comparison) {
  for (const RoundOverhead& cost : comparison.round_overheads) {
    if (cost.failure &&
        std::ranges::count(comparison.cases, cost.failure->name, &CaseComparison::name) == 0)
      comparison.cases.push_back(*cost.failure);
  }
  std::map<std::string, Indices> kernels;
  std::vector<double> ratios;
  std::vector<double> detectable;
  for (std::size_t verdict = 0; verdict < names(Verdict{}).size(); ++verdict) {
    comparison.counts[static_cast<Verdict>(verdict)] = 0;
  }
  for (std::size_t index = 0; index < comparison.cases.size(); ++index) {
    const CaseComparison& compared = comparison.cases[index];
    kernels[kernel_of(compared)].push_back(index);
    ++comparison.counts[compared.verdict];
    if (compared.verdict == Verdict::slower && !compared.muted.empty()) ++comparison.muted_cases;
    if (compared.change) ratios.push_back(compared.change->ratio);
    if (compared.verdict == Verdict::undecided) detectable.push_back(compared.change->detectable);
    if (is_across_timers(comparison.differences) ? looks_worse(compared) : is_suspect(compared))
      comparison.suspects.push_back(index);
  }
  if (!ratios.empty()) comparison.mean_ratio = geometric_mean(ratios);
  comparison.typical_detectable = typical(detectable);

  const ConstantSlowdown cost = constant_slowdown(comparison.cases);
  if (!cost.cases.empty()) {
    Finding& finding = comparison.findings.emplace_back(
        finding_of(comparison.cases, cost.cases, comparison.cases.size()));
    finding.kernel = "all kernels";
    finding.reason = fmt::format("a cost of about {:.2g} µs that all cases share", cost.time_us);
  }
  for (const auto& [kernel, members] : kernels) add_kernel(comparison, kernel, members, cost.cases);
  std::ranges::stable_sort(comparison.suspects, std::greater(), [&](std::size_t index) {
    return suspected_ratio(*comparison.cases[index].change);
  });
  const auto size_of = [](double ratio) { return std::abs(std::log(ratio)); };
  std::ranges::stable_sort(comparison.findings, {}, [&](const Finding& finding) {
    return std::tuple(listing_order(finding.verdict), !finding.muted.empty(),
                      -size_of(finding.ratio.value_or(1)));
  });
  std::ranges::stable_sort(comparison.kernel_means, std::greater(),
                           [&](const KernelMean& kernel) { return size_of(kernel.ratio); });
  comparison.best_blocks = best_block_changes(comparison.cases);
  sign_off(comparison);
  decide_overall(comparison);
}

}  // namespace warpgauge
