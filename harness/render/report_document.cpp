#include "render/report_document.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/text.hpp"
#include "render/units.hpp"

namespace warpgauge {
namespace {

std::string headline_of(const Report& report) {
  std::string headline = report.device.name;
  if (headline.empty()) headline = fmt::format("Results from {}", name_of(report.source));
  if (!report.software.driver.empty()) headline += ", driver " + report.software.driver;
  return headline;
}

std::string counts_line(const Summary& summary) {
  std::vector<std::string> counts;
  counts.reserve(summary.counts.size());
  for (const auto& [status, count] : summary.counts) {
    counts.push_back(fmt::format("{} {}", count, name_of(status)));
  }
  return fmt::format("{} in {}{}{}.", count_of(summary.cases.size(), "case"),
                     count_of(summary.report->rounds, "round"), counts.empty() ? "" : ": ",
                     join(counts, ", "));
}

std::vector<std::string> warnings_of(const Summary& summary) {
  std::uint64_t failed = 0;
  std::uint64_t throttled = 0;
  for (const CaseView& view : summary.cases) {
    if (is_failure(view.result->status)) ++failed;
    if (view.figures && view.figures->throttled) ++throttled;
  }
  std::vector<std::string> warnings;
  if (failed > 0) warnings.push_back(count_of(failed, "case") + " failed.");
  if (!summary.report->complete) warnings.emplace_back("The run ended before its last round.");
  if (throttled > 0) {
    warnings.push_back(fmt::format("The GPU throttled during {}.", count_of(throttled, "case")));
  }
  return warnings;
}

// Cases with one status and reason share a row, which bears the name of the first.
Section untimed_section(const Summary& summary) {
  struct Group {
    const CaseResult* first;
    std::uint64_t count;
  };
  std::vector<Group> groups;
  std::map<std::pair<Status, std::string>, std::size_t> places;
  for (const CaseView& view : summary.cases) {
    if (view.figures) continue;
    const CaseResult& result = *view.result;
    const auto [place, is_new] = places.try_emplace({result.status, result.reason}, groups.size());
    // Each failure, and each name from another tool, is worth a row of its own.
    if (is_new || is_failure(result.status) || !result.id) {
      groups.push_back({&result, 1});
    } else {
      ++groups[place->second].count;
    }
  }
  std::ranges::stable_partition(groups,
                                [](const Group& group) { return is_failure(group.first->status); });
  Section section{"Cases without a time", "", {{{"case"}, {"status"}, {"reason"}}}};
  for (const auto& [first, count] : groups) {
    section.table.rows.push_back(
        {first->name + (count > 1 ? fmt::format(" and {} more", count - 1) : ""),
         std::string(name_of(first->status)),
         first->status == Status::ok ? "The file gives no time that can be real." : first->reason});
  }
  return section;
}

std::string best_cell(const CaseView& view) {
  if (!view.figures || !view.result->id) return "";
  std::string cell = format_time(view.figures->median_us);
  if (const auto& rate = view.figures->gb_per_s) cell += ", " + format_figure(rate) + " GB/s";
  const std::uint64_t block = view.result->id->block;
  return block == automatic ? cell : fmt::format("{} ({})", cell, block);
}

Section best_section(const Summary& summary) {
  Section section{"Each variant at its best",
                  "The median time and the bandwidth, with the fastest block in brackets.",
                  {{{"op"}, {"type"}, {"cache"}, {"size", Align::right}}}};
  for (const std::string& variant : summary.variants) {
    section.table.columns.push_back({variant, Align::right});
  }
  for (const SummaryRow& row : summary.rows) {
    std::vector<std::string> cells{row.op, std::string(name_of(row.type)),
                                   std::string(name_of(row.cache)), format_size(row.size)};
    for (const std::string& variant : summary.variants) {
      const auto best = row.best.find(variant);
      cells.push_back(best == row.best.end() ? "" : best_cell(best->second));
    }
    section.table.rows.push_back(std::move(cells));
  }
  return section;
}

Section imported_section(const Summary& summary) {
  Section section{"Times", "", {{{"case"}, {"time", Align::right}}}};
  for (const CaseView& view : summary.cases) {
    if (!view.figures || view.result->id) continue;
    section.table.rows.push_back({view.result->name, format_time(view.figures->median_us)});
  }
  return section;
}

void add_unless_empty(Document& document, Section section) {
  if (!section.table.rows.empty()) document.sections.push_back(std::move(section));
}

}  // namespace

std::string format_figure(std::optional<double> value) {
  if (!value) return "";
  return *value >= 99.95 && *value < 1e9 ? fmt::format("{:.0f}", *value)
                                         : fmt::format("{:#.3g}", *value);
}

Document report_lead(const Summary& summary) {
  const Report& report = *summary.report;
  Document document{headline_of(report), {counts_line(summary)}, warnings_of(summary)};
  if (report.source != Source::warpgauge) {
    document.summary.push_back(fmt::format(
        "Imported from {}: warpgauge has not checked these results.", name_of(report.source)));
  } else if (report.device.kind == Backend::cpu) {
    document.summary.emplace_back("These are the CPU's times. No GPU was measured.");
  }
  add_unless_empty(document, untimed_section(summary));
  return document;
}

Section context_section(const Summary& summary) {
  const Report& report = *summary.report;
  const auto time = [](std::optional<double> us) { return us ? format_time(*us) : ""; };
  const auto rate = [](std::optional<double> gb) { return gb ? format_figure(gb) + " GB/s" : ""; };
  Section section{"Measured on", "", {{{"what"}, {"value"}}}};
  section.table.rows = {
      {"date", report.started_at},
      {"host", report.host},
      {"device", report.device.name},
      {"compute capability", report.device.compute_capability},
      {"peak bandwidth", rate(report.device.peak_gb_per_s)},
      {"copy bandwidth", rate(summary.run.copy_gb_per_s)},
      {"empty kernel", time(summary.run.empty_kernel_us)},
      {"host launch cost", time(summary.run.launch_cost_us)},
      {"driver", report.software.driver},
      {"nvcc", report.software.nvcc},
      {"CUB", report.software.cub},
      {"code", report.software.code},
      {"commit", report.software.commit},
  };
  std::erase_if(section.table.rows, [](const auto& row) { return row.back().empty(); });
  return section;
}

Document report_document(const Summary& summary) {
  Document document = report_lead(summary);
  add_unless_empty(document, best_section(summary));
  add_unless_empty(document, imported_section(summary));
  add_unless_empty(document, context_section(summary));
  return document;
}

}  // namespace warpgauge
