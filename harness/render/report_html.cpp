#include "render/report_html.hpp"

#include <algorithm>

#include "render/heat_map.hpp"
#include "render/html.hpp"
#include "render/interval_plot.hpp"
#include "render/report_document.hpp"
#include "render/units.hpp"

namespace warpgauge {
namespace {

std::string sweep_html(const Summary& summary, const Sweep& sweep) {
  std::string charts;
  for (const auto& chart : {bandwidth_chart(summary, sweep), limit_chart(summary, sweep)}) {
    if (chart) charts += chart_svg(*chart);
  }
  const std::string maps = heat_maps_html(sweep);
  if (maps.empty()) return html_grid(charts);
  return html_grid(charts) +
         "<p class=\"note\">A stronger colour is closer to the fastest block of its row, which is "
         "bold. Hatched launches have no time.</p>\n" +
         html_grid(maps);
}

std::string sweeps_section(const Summary& summary) {
  std::vector<Choice> choices;
  for (const Sweep& sweep : sweeps_of(summary)) {
    choices.push_back({sweep.title, sweep_html(summary, sweep)});
  }
  if (choices.empty()) return "";
  std::string note = "Lines show each variant at its best block, and bars the median's interval.";
  if (summary.run.empty_kernel_us && summary.report->device.peak_gb_per_s) {
    note += " The limit is the time of an empty kernel plus the bytes over the peak bandwidth.";
  }
  return html_section("Speed", note, html_chooser("Operation, type and cache", choices));
}

// Other tools' names give no size to plot against.
std::string times_section(const Summary& summary) {
  constexpr std::size_t most_rows = 40;
  std::vector<IntervalRow> rows;
  Interval range = empty_range();
  for (const CaseView& view : summary.cases) {
    if (!view.figures || view.result->id || rows.size() == most_rows) continue;
    const double time_us = view.figures->median_us;
    rows.push_back(
        {view.result->name, time_us, view.figures->interval_us, Pen::green, format_time(time_us)});
    widen(range, time_us);
  }
  if (rows.empty()) return "";
  return html_section("Times", rows.size() == most_rows ? "The table below has every case." : "",
                      interval_plot(rows, time_axis(range)));
}

std::vector<std::string> case_row(const CaseView& view) {
  const CaseResult& result = *view.result;
  const std::string status(name_of(result.status));
  if (!view.figures) return {result.name, status, "", "", "", "", "", "", result.reason};
  const CaseFigures& figures = *view.figures;
  const std::optional<Interval>& interval = figures.interval_us;
  std::string note = figures.fits_in_l2 ? "fits in L2" : "";
  if (figures.throttled) note += note.empty() ? "throttled" : ", throttled";
  return {result.name,
          status,
          format_time(figures.median_us),
          interval ? format_time(interval->low) + " to " + format_time(interval->high) : "",
          format_figure(figures.gb_per_s),
          format_figure(figures.percent_of_peak),
          format_figure(figures.percent_of_limit),
          view.speedup_over_cub ? format_ratio(*view.speedup_over_cub) : "",
          note};
}

Table case_table(const Summary& summary) {
  Table table{{{"case"},
               {"status"},
               {"median", Align::right},
               {"interval", Align::right},
               {"GB/s", Align::right},
               {"% of peak", Align::right},
               {"% of limit", Align::right},
               {"vs CUB", Align::right},
               {"note"}}};
  for (const CaseView& view : summary.cases) table.rows.push_back(case_row(view));
  return table;
}

}  // namespace

std::string report_html(const Summary& summary) {
  const Document lead = report_lead(summary);
  const std::string untimed = html_sections(lead.sections);
  const std::string pictures = sweeps_section(summary) + times_section(summary);
  const bool failed = std::ranges::any_of(
      summary.cases, [](const CaseView& view) { return is_failure(view.result->status); });
  std::string body = failed ? untimed + pictures : pictures + untimed;
  const bool has_cub = std::ranges::count(summary.variants, "cub") > 0;
  body += html_section("Every case", has_cub ? "A ratio to CUB above 1 is faster than CUB." : "",
                       html_table(case_table(summary), true));
  return html_page(lead, body + html_sections(std::vector{context_section(summary)}));
}

}  // namespace warpgauge
