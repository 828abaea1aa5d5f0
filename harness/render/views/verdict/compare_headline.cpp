#include <fmt/format.h>

#include <algorithm>

#include "base/mapped.hpp"
#include "base/text.hpp"
#include "render/formats/units.hpp"
#include "render/views/verdict/view.hpp"

namespace warpgauge {
namespace {

std::string extent(const Comparison& comparison, Verdict verdict) {
  std::vector<std::string> kernels;
  std::uint64_t cases = 0;
  for (const Finding& finding : comparison.findings) {
    if (finding.verdict != verdict || (verdict == Verdict::slower && !finding.muted.empty()))
      continue;
    cases += finding.cases.size();
    if (std::ranges::count(kernels, finding.kernel) == 0) kernels.push_back(finding.kernel);
  }
  return cases_of_kernels(cases, kernels);
}

std::string verdict_sentence(const Comparison& comparison) {
  if (comparison.exit_code == ExitCode::no_verdict) {
    const auto texts = mapped(comparison.obstacles, [](const auto& each) { return each.second; });
    return "No verdict: " + join(texts, ". Also, ") + ".";
  }
  std::vector<std::string> sentences;
  if (comparison.verdict == Verdict::broken)
    sentences.push_back(fmt::format("Broken: {}.", extent(comparison, Verdict::broken)));
  if (comparison.counts.at(Verdict::slower) > comparison.muted_cases)
    sentences.push_back(fmt::format("Slower: {}.", extent(comparison, Verdict::slower)));
  if (!sentences.empty()) return join(sentences, " ");
  if (comparison.some_gpus_are_slower) return "No slowdown is shown for most of its GPUs.";
  sentences = {"No regression found.", ruled_out_sentence({&comparison, 1})};
  if (comparison.verdict == Verdict::faster)
    sentences.push_back(fmt::format("Faster: {}.", extent(comparison, Verdict::faster)));
  std::erase(sentences, "");
  return join(sentences, " ");
}

// What the verdict does not cover.
void add_caveats(std::vector<std::string>& sentences, const Comparison& comparison) {
  const auto add = [&](const char* lead, std::uint64_t count, const char* noun) {
    if (count > 0) sentences.push_back(fmt::format("{} {}.", lead, count_of(count, noun)));
  };
  add("Slower but muted:", comparison.muted_cases, "case");
  add("Result bits changed in", comparison.changed_bits.size(), "kernel");
  add("Less stable bits in", comparison.less_stable.size(), "kernel");
  add("The work changed in",
      std::ranges::count(comparison.cases, true, &CaseComparison::work_changed), "case");
  if (!comparison.mean_ratio) return;
  add("Not compared:", comparison.counts.at(Verdict::added), "new case");
  if (comparison.exit_code == ExitCode::no_verdict) return;
  const auto count = [&](Verdict verdict) { return comparison.counts.at(verdict); };
  if (comparison.exit_code == ExitCode::fine) {
    add("Not compared:", count(Verdict::missing), "missing case");
    add("No time in the base:",
        std::ranges::count_if(comparison.cases,
                              [](const CaseComparison& each) {
                                return each.verdict == Verdict::not_comparable && each.new_us;
                              }),
        "case");
  } else {
    sentences.push_back(fmt::format(
        "{} of {} decided.", count(Verdict::same) + count(Verdict::slower) + count(Verdict::faster),
        count_of(comparison.cases.size(), "case")));
  }
  const auto suspects = mapped(comparison.suspects, [&](std::size_t index) {
    const CaseComparison& each = comparison.cases[index];
    return each.name + " " + format_change(suspected_ratio(*each.change));
  });
  if (!suspects.empty())
    sentences.push_back(fmt::format("Suspect, but undecided: {}.", join_some(suspects, 2)));
}

}  // namespace

std::string cases_of_kernels(std::uint64_t cases, const std::vector<std::string>& kernels) {
  if (kernels.size() == 1) return count_of(cases, "case") + " of " + kernels[0];
  if (kernels.size() == cases) return fmt::format("{} cases ({})", cases, join_some(kernels, 3));
  return fmt::format("{} cases, in {} kernels ({})", cases, kernels.size(), join_some(kernels, 3));
}

std::string ruled_out_sentence(std::span<const Comparison> comparisons, const char* lead) {
  std::optional<double> slowdown;
  std::uint64_t noisy = 0;
  bool mutes = false;
  for (const Comparison& comparison : comparisons) {
    if (!comparison.ruled_out) continue;
    slowdown = std::max(slowdown.value_or(0), comparison.ruled_out->slowdown);
    noisy += comparison.ruled_out->noisy_cases;
    for (const CaseComparison& each : comparison.cases) mutes |= !each.muted.empty();
  }
  if (!slowdown) return "";
  return fmt::format("{} {}case is more than {} slower{}.", lead, mutes ? "unmuted " : "",
                     format_percent(*slowdown),
                     noisy == 0 ? "" : ", apart from " + count_of(noisy, "noisy one"));
}

std::string compare_headline(const Comparison& comparison, bool names_drivers) {
  std::vector<std::string> sentences;
  if (names_drivers && !comparison.areas.empty() &&
      comparison.base.driver != comparison.next.driver)
    sentences.push_back(
        fmt::format("Driver {} to {}.", comparison.base.driver, comparison.next.driver));
  for (const auto& [what, base, next, topic] : comparison.differences) {
    if (topic == Topic::gpu_model)
      sentences.push_back(fmt::format("Different GPUs: {} against {}.", base, next));
    if (topic == Topic::timer)
      sentences.push_back(
          fmt::format("Different timers: {} against {}, so only large changes show.", base, next));
  }
  // Whoever reads no further must not take it for a pass.
  const bool leads = comparison.exit_code == ExitCode::no_verdict;
  sentences.insert(leads ? sentences.begin() : sentences.end(), verdict_sentence(comparison));
  add_caveats(sentences, comparison);
  return join(sentences, " ");
}

}  // namespace warpgauge
