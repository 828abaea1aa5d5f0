#include <algorithm>

#include <fmt/format.h>
#include "base/console.hpp"
#include "base/errors.hpp"
#include "base/text.hpp"
#include "render/charts/interval_plot.hpp"
#include "render/charts/report_charts.hpp"
#include "render/formats/html.hpp"
#include "render/formats/units.hpp"
#include "render/views/report/view.hpp"

namespace warpgauge {
namespace {

std::string group_html(const Summary& summary, const CaseGroup& group) {
  std::string charts;
  for (const Plotted plotted :
       {Plotted::bandwidth, Plotted::time, Plotted::speedup, Plotted::limit}) {
    if (const std::optional<Chart> chart = size_chart(plotted, summary, group))
      charts += chart_svg(*chart);
  }
  const std::string maps = heat_maps_html(group);
  if (maps.empty()) return html_grid(charts);
  return html_grid(charts) +
         "<p class=\"note\">A stronger colour is closer to the fastest block of its row, which is "
         "bold. Hatched launches have no time.</p>\n" +
         html_grid(maps);
}

Section groups_section(const Summary& summary) {
  std::vector<Choice> choices;
  for (const CaseGroup& group : groups_of(summary)) {
    choices.push_back({group.title, group_html(summary, group)});
  }
  if (choices.empty()) return {};
  std::string note = "Lines show each variant at its best block, and bars the median's interval.";
  if (summary.run.empty_kernel_us && summary.report->device.peak_gb_per_s) {
    note += " The limit is the time of an empty kernel plus the bytes over the peak bandwidth.";
  }
  return {"Speed", note, {}, html_chooser("Operation, type and cache", choices)};
}

// Other tools' names give no size to plot against.
Section times_plot_section(const Summary& summary) {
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
  if (rows.empty()) return {};
  return {"Times",
          rows.size() == most_rows ? "The table below has every case." : "",
          {},
          interval_plot(rows, time_axis(range))};
}

std::string cell_of(Unit unit, std::optional<double> value) {
  if (!value || unit == Unit::none) return format_figure(value);
  return unit == Unit::time ? format_time(*value) : format_ratio(*value);
}

std::string cell_of(Unit unit, const std::optional<Interval>& range) {
  return range ? cell_of(unit, range->low) + " to " + cell_of(unit, range->high) : "";
}

// A figure that is true or false has no column: its title goes into the note.
std::vector<std::string> case_row(const CaseView& view) {
  std::vector<std::string> cells{view.result->name, std::string(name_of(view.result->status))};
  std::vector<std::string> notes;
  for (const Figure& figure : figure_table) {
    std::visit(
        [&]<typename T>(T CaseFigures::*at) {
          if constexpr (std::is_same_v<T, bool>) {
            if (view.figures && *view.figures.*at) notes.emplace_back(figure.title);
          } else {
            cells.push_back(view.figures ? cell_of(figure.unit, *view.figures.*at) : "");
          }
        },
        figure.at);
  }
  if (!view.figures)
    notes = {view.result->status == Status::ok ? "not a real time" : view.result->reason};
  cells.push_back(join(notes, ", "));
  return cells;
}

}  // namespace

std::vector<Section> report_pictures(const Summary& summary) {
  return {groups_section(summary), times_plot_section(summary)};
}

Section every_case(const Summary& summary) {
  Table table{.columns = {{"case"}, {"status"}}, .interactive = true};
  for (const Figure& figure : figure_table) {
    if (!std::holds_alternative<bool CaseFigures::*>(figure.at))
      table.columns.push_back({figure.title, Align::right});
  }
  table.columns.push_back({"note"});
  for (const CaseView& view : summary.cases) table.rows.push_back(case_row(view));
  const bool has_cub = std::ranges::find_first_of(summary.variants, summary.report->baselines) !=
                       summary.variants.end();
  return {"Every case", has_cub ? "A ratio to CUB above 1 is faster than CUB." : "", table};
}

std::string report_svg(const Summary& summary, Plotted plotted) {
  const std::vector<CaseGroup> groups = groups_of(summary);
  for (const CaseGroup& group : groups) {
    const std::optional<Chart> chart = size_chart(plotted, summary, group);
    if (!chart) continue;
    if (groups.size() > 1) inform(printable("Drew " + group.title + "; --filter picks another."));
    return standalone_svg(*chart);
  }
  throw InputError(fmt::format("no case has both a size and a {} to draw. Use --format html.",
                               name_of(plotted)));
}

}  // namespace warpgauge
