#include "render/charts/report_charts.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "base/mapped.hpp"
#include "base/text.hpp"
#include "render/formats/units.hpp"

namespace warpgauge {
namespace {

// The operations that were run at a list of shapes, and not at a range of sizes for each width.
std::set<std::string> listed_by_shape(const Summary& summary) {
  std::map<std::string, std::map<std::uint64_t, std::set<std::uint64_t>>> rows_by_width;
  std::set<std::string> others;
  for (const CaseView& view : summary.cases) {
    const std::optional<CaseId>& id = view.result->id;
    if (const auto shape = id ? shape_of(*id) : std::nullopt) {
      rows_by_width[id->op][shape->cols].insert(shape->rows);
    } else if (id) {
      others.insert(id->op);
    }
  }
  std::set<std::string> listed;
  for (const auto& [op, widths] : rows_by_width) {
    const std::size_t count = widths.size();
    if (!others.contains(op) &&
        std::ranges::all_of(widths, [&](auto& width) { return width.second.size() <= count; }))
      listed.insert(op);
  }
  return listed;
}

std::optional<ChartPoint> point_of(const CaseView& view, double x, Plotted plotted) {
  const CaseFigures figures = view.figures.value_or(CaseFigures{});
  const std::optional<double> value =
      std::array<std::optional<double>, 4>{figures.gb_per_s, figures.median_us, figures.speedup,
                                           figures.percent_of_limit}
          .at(static_cast<std::size_t>(plotted));
  if (!value) return std::nullopt;
  constexpr std::array units{" GB/s", " µs", " times as fast", "% of the limit"};
  ChartPoint point{x, *value,
                   plotted == Plotted::speedup ? figures.speedup_interval : figures.interval_us,
                   fmt::format("{}: {}", view.result->name, format_time(figures.median_us))};
  if (plotted != Plotted::time)
    point.tip += fmt::format(", {:.4g}{}", *value, units.at(static_cast<std::size_t>(plotted)));
  // These are inversely proportional to the time, and so is their interval.
  if (point.range && (plotted == Plotted::bandwidth || plotted == Plotted::limit))
    point.range = {*value * figures.median_us / point.range->high,
                   *value * figures.median_us / point.range->low};
  return point;
}

// The number of elements at which the operation's data fills the cache.
std::vector<Tick> cache_guide(const DeviceDescription& device, const CaseGroup& group) {
  for (const CaseView* view : group.cases) {
    const CaseResult& result = *view->result;
    if (!device.l2_bytes || !result.bytes_moved || !result.id) continue;
    const double share =
        static_cast<double>(*device.l2_bytes) / static_cast<double>(*result.bytes_moved);
    return {{share * static_cast<double>(result.id->size),
             (device.kind == Backend::cpu ? "cache " : "L2 ") + format_bytes(*device.l2_bytes)}};
  }
  return {};
}

// `device` is null where the lines are of several.
void add_y_axis(Chart& chart, Plotted plotted, Interval values, const DeviceDescription* device,
                const std::string& baseline) {
  if (plotted == Plotted::time) {
    chart.title.insert(0, "Time of ");
    chart.y = time_axis(values);
  } else if (plotted == Plotted::speedup) {
    chart.title.insert(0, "Speed-up of ");
    chart.y = ratio_axis(values, "speed against " + baseline);
  } else {
    const bool is_share = plotted == Plotted::limit;
    chart.title.insert(0, is_share ? "Share of the limit, " : "Bandwidth of ");
    if (is_share) chart.y_guides = {{100, "limit"}};
    if (!is_share && device != nullptr && device->peak_gb_per_s)
      chart.y_guides = {
          {*device->peak_gb_per_s, fmt::format("peak {:.0f} GB/s", *device->peak_gb_per_s)}};
    for (const Tick& guide : chart.y_guides) widen(values, guide.at);
    chart.y = axis_from_zero(is_share ? "% of the limit" : "GB/s", values.high);
  }
}

}  // namespace

std::vector<CaseGroup> groups_of(const Summary& summary) {
  std::vector<CaseGroup> groups;
  std::map<std::string, std::size_t> places;
  const std::set<std::string> listed = listed_by_shape(summary);
  const auto title_of = [&](const CaseId& id) {
    return fmt::format("{} {} {}", listed.contains(id.op) ? id.op : problem_name(id),
                       name_of(id.type), name_of(id.cache));
  };
  for (const bool f32_pass : {true, false}) {
    for (const CaseView& view : summary.cases) {
      const std::optional<CaseId>& id = view.result->id;
      if (!id || (id->type == Type::f32) != f32_pass) continue;
      const auto [place, is_new] = places.try_emplace(title_of(*id), groups.size());
      if (is_new) groups.push_back({.title = place->first, .is_by_shape = listed.contains(id->op)});
      groups[place->second].cases.push_back(&view);
    }
  }
  for (const SummaryRow& row : summary.rows) {
    groups[places.at(title_of(*row.best.begin()->second.result->id))].rows.push_back(&row);
  }
  return groups;
}

std::optional<Chart> size_chart(Plotted plotted, const std::string& subject,
                                const std::vector<ChartLine>& lines) {
  Chart chart{.title = subject};
  Interval sizes = empty_range();
  Interval values = empty_range();
  Axis shapes{.is_list = std::ranges::any_of(lines, [](const ChartLine& line) {
                return line.group != nullptr && line.group->is_by_shape;
              })};
  const auto x_of_row = [&](const SummaryRow& row) {
    if (!shapes.is_list) return static_cast<double>(row.size);
    const auto known = std::ranges::find(shapes.ticks, row.size_text, &Tick::label);
    if (known != shapes.ticks.end()) return known->at;
    shapes.ticks.push_back({++shapes.range.high - 0.5, row.size_text});
    return shapes.ticks.back().at;
  };
  shapes.range = {0, 0};
  for (const ChartLine& line : lines) {
    ChartSeries& series = chart.series.emplace_back(ChartSeries{
        line.name, nth_pen(chart.series.size()), shapes.is_list ? Drawn::markers : Drawn::both});
    if (line.group == nullptr) continue;
    for (const SummaryRow* row : line.group->rows) {
      const auto best = row->best.find(line.variant);
      const double x = x_of_row(*row);
      const auto point =
          best == row->best.end() ? std::nullopt : point_of(best->second, x, plotted);
      if (!point) continue;
      widen(sizes, point->x);
      widen(values, point->y);
      series.points.push_back(*point);
    }
  }
  if (sizes.low > sizes.high) return std::nullopt;
  const Summary& first = *lines.front().summary;
  const bool one_model = std::ranges::all_of(lines, [&](const ChartLine& line) {
    return line.summary->report->device.name == first.report->device.name;
  });
  if (one_model && !shapes.is_list && lines.front().group != nullptr)
    chart.x_guides = cache_guide(first.report->device, *lines.front().group);
  // A sweep that ends just short of the cache's size still shows where that is.
  for (const Tick& guide : chart.x_guides) {
    if (guide.at > sizes.low / 64 && guide.at < sizes.high * 64) widen(sizes, guide.at);
  }
  chart.x = shapes.is_list ? shapes : size_axis(sizes);
  add_y_axis(chart, plotted, values, one_model ? &first.report->device : nullptr,
             first.baseline.value_or("CUB"));
  return chart;
}

std::optional<Chart> size_chart(Plotted plotted, const Summary& summary, const CaseGroup& group) {
  const std::string& device = summary.report->device.name;
  return size_chart(plotted, group.title + (device.empty() ? "" : ", " + device),
                    mapped(summary.variants, [&](const std::string& variant) {
                      return ChartLine{variant, &summary, &group, variant};
                    }));
}

}  // namespace warpgauge
