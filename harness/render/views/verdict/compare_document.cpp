#include <fmt/format.h>

#include <cmath>
#include "base/text.hpp"
#include "render/formats/units.hpp"
#include "render/views/verdict/view.hpp"

namespace warpgauge {
namespace {

std::string share_of_kernel(const Finding& finding) {
  return fmt::format("{} of {}", finding.cases.size(), finding.kernel_cases);
}

Section change_section(const Comparison& comparison, Verdict verdict, const char* title) {
  Section section{
      title,
      "",
      {{{"kernel"}, {"cases", Align::right}, {"time", Align::right}, {"range"}, {"where"}}}};
  for (const Finding& finding : comparison.findings) {
    if (finding.verdict != verdict) continue;
    const std::string range =
        finding.cases.size() > 1
            ? format_change(*finding.range)
            : format_change(comparison.cases[finding.cases.front()].change->interval) + " (95%)";
    const bool muted = verdict == Verdict::slower && !finding.muted.empty();
    section.table.rows.push_back(
        {finding.kernel, share_of_kernel(finding), format_change(*finding.ratio), range,
         finding.scope + (finding.reason.empty() ? "" : "; " + finding.reason) +
             (muted ? "; muted: " + finding.muted : "")});
  }
  return section;
}

Section outcome_section(const Comparison& comparison, Verdict verdict, const char* title) {
  Section section{title, "", {{{"kernel"}, {"cases", Align::right}, {"where"}}}};
  if (verdict != Verdict::added) section.table.columns.push_back({"why"});
  for (const Finding& finding : comparison.findings) {
    if (finding.verdict != verdict) continue;
    std::vector<std::string>& row = section.table.rows.emplace_back(
        std::vector{finding.kernel, share_of_kernel(finding), finding.scope});
    if (verdict != Verdict::added) row.push_back(finding.reason);
  }
  return section;
}

Section suspects_section(const Comparison& comparison) {
  Section section{
      "Suspects",
      "These look slower, but noise could explain it. More rounds would tell.",
      {{{"case"}, {"median", Align::right}, {"slow rounds", Align::right}, {"95% interval"}}}};
  for (const std::size_t index : comparison.suspects) {
    const CaseComparison& compared = comparison.cases[index];
    section.table.rows.push_back({compared.name, format_change(compared.change->ratio),
                                  format_change(compared.change->slow_end_ratio),
                                  format_change(compared.change->interval)});
  }
  return section;
}

Section bits_section(const Comparison& comparison) {
  Section section{"Changed result bits",
                  "These deterministic kernels give other bits for the same input. Both results "
                  "are within the error bound.",
                  {{{"kernel"}, {"cases", Align::right}, {"where"}}}};
  for (const Finding& finding : comparison.changed_bits) {
    section.table.rows.push_back({finding.kernel, share_of_kernel(finding), finding.scope});
  }
  return section;
}

Section less_stable_section(const Comparison& comparison) {
  Section section{"Less stable bits",
                  "These kernels never promised what they have lost. To make that a failure, "
                  "register them as `deterministic` or `batch_invariant`.",
                  {{{"kernel"}, {"cases", Align::right}, {"where"}, {"what"}}}};
  for (const Finding& finding : comparison.less_stable)
    section.table.rows.push_back(
        {finding.kernel, share_of_kernel(finding), finding.scope, finding.reason});
  return section;
}

Section means_section(const Comparison& comparison) {
  Section section{
      "Geometric means", "", {{{"kernel"}, {"cases", Align::right}, {"time", Align::right}}}};
  for (const KernelMean& kernel : comparison.kernel_means) {
    if (kernel.cases == 1 || is_across_timers(comparison.differences)) continue;
    if (std::abs(std::log(kernel.ratio)) < std::log1p(comparison.threshold / 2)) continue;
    section.table.rows.push_back(
        {kernel.kernel, std::to_string(kernel.cases), format_change(kernel.ratio)});
  }
  return section;
}

Section costs_section(const Comparison& comparison) {
  Section section{"Launch and copy costs",
                  "",
                  {{{"cost"},
                    {"base", Align::right},
                    {"new", Align::right},
                    {"change", Align::right},
                    {"95% interval"},
                    {"verdict"}}}};
  for (const RoundOverhead& cost : comparison.round_overheads) {
    section.table.rows.push_back({cost.what, format_time(cost.base_us), format_time(cost.new_us),
                                  format_change(cost.change.ratio),
                                  format_change(cost.change.interval),
                                  std::string(name_of(cost.change.verdict))});
  }
  return section;
}

Section best_blocks_section(const Comparison& comparison) {
  Section section{"Changed best block size",
                  "",
                  {{{"problem"},
                    {"base", Align::right},
                    {"new", Align::right},
                    {"cost of keeping the old", Align::right}}}};
  for (const BestBlockChange& change : comparison.best_blocks) {
    section.table.rows.push_back({change.problem, block_name(change.base_block),
                                  block_name(change.new_block), format_change(change.gain)});
  }
  return section;
}

std::string counts_line(const Comparison& comparison) {
  std::vector<std::string> counts;
  for (const auto& [verdict, count] : comparison.counts) {
    if (count == 0) continue;
    counts.push_back(fmt::format(
        "{} {}", count, verdict == Verdict::not_comparable ? "not comparable" : name_of(verdict)));
  }
  std::string line = count_of(comparison.cases.size(), "case");
  if (!counts.empty()) line += ": " + join(counts, ", ");
  if (comparison.mean_ratio && !is_across_timers(comparison.differences))
    line += "; geometric mean " + format_change(*comparison.mean_ratio);
  return line;
}

std::string noise_line(const Comparison& comparison) {
  std::string line = "Threshold " + format_percent(comparison.threshold);
  if (std::ranges::any_of(comparison.cases, driver_cost_named, &CaseComparison::name))
    line += ", and higher for the driver/ cases";
  if (!comparison.allowance_reason.empty()) {
    const auto [fraction, time_us, placement_us] = comparison.allowance;
    std::vector<std::string> parts;
    if (fraction > 0)
      parts.push_back(format_percent(fraction) +
                      (time_us > 0 ? " and " + format_time(time_us) : ""));
    if (placement_us > 0)
      parts.push_back("up to " + format_time(placement_us) + " for where the buffers lie");
    line += fmt::format("; noise allowance for {}: {}", comparison.allowance_reason,
                        join(parts, ", and "));
  }
  return line;
}

Section differences_section(const std::vector<EnvironmentDifference>& differences) {
  Section section{"What differs",
                  differences.empty() ? "Nothing that the reports record." : "",
                  {{{"what"}, {"base"}, {"new"}}}};
  for (const auto& [what, base, next, topic] : differences)
    section.table.rows.push_back({what, base, next});
  return section;
}

// The pictures follow what decides the verdict, and come before the detail.
void add_results(Document& document, const Comparison& comparison, bool with_means,
                 const std::vector<Section>& pictures = {}) {
  document.sections.push_back(differences_section(comparison.differences));
  document.add(outcome_section(comparison, Verdict::broken, "Broken"));
  document.add(change_section(comparison, Verdict::slower, "Slower"));
  document.add(change_section(comparison, Verdict::faster, "Faster"));
  document.add(suspects_section(comparison));
  for (const Section& picture : pictures) document.add(picture);
  if (with_means) document.add(means_section(comparison));
  document.add(costs_section(comparison));
  document.add(best_blocks_section(comparison));
  document.add(less_stable_section(comparison));
  document.add(bits_section(comparison));
  document.add(outcome_section(comparison, Verdict::missing, "Missing"));
  document.add(outcome_section(comparison, Verdict::not_comparable, "Not comparable"));
  document.add(outcome_section(comparison, Verdict::added, "New"));
}

}  // namespace

std::string side_line(const SideDescription& side) {
  std::vector<std::string> facts;
  if (!side.device.empty()) facts.push_back(side.device);
  if (!side.driver.empty()) facts.push_back("driver " + side.driver);
  if (side.reports > 1) facts.push_back(count_of(side.reports, "report"));
  facts.push_back(fmt::format("{} process{}", side.processes, side.processes == 1 ? "" : "es"));
  return fmt::format("{} ({})", side.label, join(facts, ", "));
}

std::string case_line(const CaseComparison& compared) {
  std::string line(name_of(compared.verdict));
  if (!compared.change) return compared.reason.empty() ? line : line + ": " + compared.reason;
  line += fmt::format(": {} to {}, {} (95% interval {})", format_time(*compared.base_us),
                      format_time(*compared.new_us), format_change(compared.change->ratio),
                      format_change(compared.change->interval));
  if (compared.verdict == Verdict::undecided) {
    line += "; the smallest change that could be seen is " +
            format_percent(compared.change->detectable);
  }
  if (!compared.reason.empty()) line += "; " + compared.reason;
  if (compared.bits_changed) line += "; the result's bits changed";
  if (!compared.lost_stability.empty()) line += "; " + compared.lost_stability;
  if (!compared.muted.empty()) line += "; muted: " + compared.muted;
  return line;
}

void append_comparison(Document& document, const std::string& title, const Comparison& comparison,
                       bool with_means) {
  for (const std::string& warning : comparison.warnings)
    document.warnings.push_back(title + ": " + warning);
  Document own{
      .sections = {{"Cases", counts_line(comparison) + ". " + noise_line(comparison) + "."}}};
  if (!comparison.areas.empty())
    own.sections.insert(own.sections.begin(), sign_off_section(comparison));
  add_results(own, comparison, with_means);
  for (Section& section : own.sections) {
    section.title = title + ": " + section.title;
    document.sections.push_back(std::move(section));
  }
}

Document compare_document(const Comparison& comparison, Format format) {
  Document document{compare_headline(comparison, /*names_drivers=*/true),
                    {"Base: " + side_line(comparison.base), "New: " + side_line(comparison.next),
                     counts_line(comparison), noise_line(comparison)},
                    comparison.warnings};
  document.outcome = comparison.exit_code;
  if (comparison.typical_detectable) {
    document.summary.push_back(
        fmt::format("In a typical undecided case, a change of less than {} could not be seen",
                    format_percent(*comparison.typical_detectable)));
  }
  if (!comparison.procedure.empty()) document.summary.push_back(comparison.procedure);
  // Whoever signs a driver off reads the top alone, so the statistics move down.
  if (!comparison.areas.empty()) {
    const std::vector<std::string> statistics(document.summary.begin() + 2, document.summary.end());
    document.summary.resize(2);
    document.sections = {sign_off_section(comparison), {"Cases", join(statistics, ". ") + "."}};
  }
  const bool page = format == Format::html;
  add_results(document, comparison, true,
              page ? compare_pictures(comparison) : std::vector<Section>());
  if (page) document.add(every_case(comparison));
  return document;
}

std::string render_verdict(const Outcome& outcome, Format format) {
  if (format == Format::csv) return verdict_csv(outcome);
  if (const auto* fleet = std::get_if<FleetComparison>(&outcome)) {
    if (format == Format::json) return fleet_json(*fleet);
    if (format == Format::junit) return fleet_junit(*fleet);
    return lay_out(fleet_document(*fleet, format), format);
  }
  const auto& all = std::get<std::vector<Comparison>>(outcome);
  if (format == Format::json) return compare_json(all);
  if (format == Format::junit) return compare_junit(all);
  return lay_out(all.size() > 1 ? several_document(all) : compare_document(all[0], format), format);
}

}  // namespace warpgauge
