#include "render/charts/report_charts.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "base/mapped.hpp"
#include "base/text.hpp"
#include "render/formats/units.hpp"

namespace warpgauge {
namespace {

std::string group_title(const std::string& op, Type type, Cache cache) {
  return fmt::format("{} {} {}", op, name_of(type), name_of(cache));
}

std::optional<ChartPoint> point_of(const CaseView& view, std::uint64_t size, Plotted plotted) {
  const CaseFigures figures = view.figures.value_or(CaseFigures{});
  const std::optional<double> value =
      std::array<std::optional<double>, 4>{figures.gb_per_s, figures.median_us, figures.speedup,
                                           figures.percent_of_limit}
          .at(static_cast<std::size_t>(plotted));
  if (!value) return std::nullopt;
  constexpr std::array units{" GB/s", " µs", " times as fast", "% of the limit"};
  ChartPoint point{static_cast<double>(size), *value,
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
  for (const bool f32_pass : {true, false}) {
    for (const CaseView& view : summary.cases) {
      const std::optional<CaseId>& id = view.result->id;
      if (!id || (id->type == Type::f32) != f32_pass) continue;
      const auto [place, is_new] =
          places.try_emplace(group_title(problem_name(*id), id->type, id->cache), groups.size());
      if (is_new) groups.push_back({place->first});
      groups[place->second].cases.push_back(&view);
    }
  }
  for (const SummaryRow& row : summary.rows) {
    groups[places.at(group_title(row.op, row.type, row.cache))].rows.push_back(&row);
  }
  return groups;
}

std::optional<Chart> size_chart(Plotted plotted, const std::string& subject,
                                const std::vector<ChartLine>& lines) {
  Chart chart{.title = subject};
  Interval sizes = empty_range();
  Interval values = empty_range();
  for (const ChartLine& line : lines) {
    ChartSeries& series =
        chart.series.emplace_back(ChartSeries{line.name, nth_pen(chart.series.size())});
    if (line.group == nullptr) continue;
    for (const SummaryRow* row : line.group->rows) {
      const auto best = row->best.find(line.variant);
      const auto point =
          best == row->best.end() ? std::nullopt : point_of(best->second, row->size, plotted);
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
  if (one_model && lines.front().group != nullptr)
    chart.x_guides = cache_guide(first.report->device, *lines.front().group);
  // A sweep that ends just short of the cache's size still shows where that is.
  for (const Tick& guide : chart.x_guides) {
    if (guide.at > sizes.low / 64 && guide.at < sizes.high * 64) widen(sizes, guide.at);
  }
  chart.x = size_axis(sizes);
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
