#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "base/input/timestamp.hpp"
#include "render/charts/chart.hpp"
#include "render/formats/html.hpp"
#include "render/formats/units.hpp"
#include "render/views/history/view.hpp"

namespace warpgauge {
namespace {

// These keep the page of a long history to a few megabytes.
constexpr std::size_t most_charts = 240;
constexpr std::size_t most_marked_runs = 80;
constexpr std::size_t most_guides = 4;

constexpr std::size_t charts_at_once = 12;

Axis run_axis(const Series& series) {
  const auto last = static_cast<double>(series.runs.size() - 1);
  const double room = std::max(0.5, 0.03 * last);
  Axis axis{"runs, oldest first", {-room, last + room}};
  for (const double share : {0.1, 0.5, 0.9}) {
    const auto run = static_cast<std::size_t>(std::round(share * last));
    axis.ticks.push_back({static_cast<double>(run), day_of(series.runs[run]->date)});
  }
  return axis;
}

// The latest of the case's steps and of the driver's changes. Each falls between two runs.
std::vector<Tick> guides_of(const SeriesTrends& trends, const CaseTrend& trend) {
  std::map<std::size_t, std::string> labels;
  for (const Step& step : trend.steps.steps) {
    const std::size_t index = trend.track.runs[step.at];
    const StoredRun& run = *trends.series.runs[index];
    if (!step.gradual) labels[index] = run.commit.empty() ? short_id(run) : short_commit(run);
  }
  for (const DriverChange& change : trends.driver_changes)
    labels[change.run] = "driver " + change.to;
  std::vector<Tick> guides;
  for (const auto& [run, label] : labels) {
    const bool labelled = labels.size() - guides.size() <= most_guides;
    guides.push_back({static_cast<double>(run) - 0.5, labelled ? label : ""});
  }
  return guides;
}

Chart trend_chart(const SeriesTrends& trends, const CaseTrend& trend) {
  const CaseTrack& track = trend.track;
  const bool marked = track.runs.size() <= most_marked_runs;
  ChartSeries times{"run", Pen::grey, marked ? Drawn::markers : Drawn::line};
  // At least 5% is in view, so that the noise of a steady case looks as small as it is.
  Interval range{track.times_us.back() / 1.025, track.times_us.back() * 1.025};
  for (std::size_t at = 0; at < track.runs.size(); ++at) {
    const double time_us = track.times_us[at];
    const StoredRun& run = *trends.series.runs[track.runs[at]];
    times.points.push_back({.x = static_cast<double>(track.runs[at]),
                            .y = time_us,
                            .tip = marked ? run_label(run) + ": " + format_time(time_us) : ""});
    widen(range, time_us);
  }
  ChartSeries levels{"level", trend.steps.steps.empty() ? Pen::blue : Pen::orange, Drawn::line};
  for (const Level& level : trend.steps.levels) {
    levels.points.push_back({static_cast<double>(track.runs[level.begin]) - 0.5, level.time_us});
    levels.points.push_back({static_cast<double>(track.runs[level.end - 1]) + 0.5, level.time_us});
  }
  Axis time = time_axis(range);
  time.title.clear();  // the ticks carry their unit, and need the room
  return {std::string(track.name),
          run_axis(trends.series),
          time,
          {times, levels},
          guides_of(trends, trend)};
}

double largest_step(const CaseTrend* trend) {
  double widest = 0;
  for (const Step& step : trend->steps.steps) {
    widest = std::max(widest, std::abs(std::log(step.after_us / step.before_us)));
  }
  return widest;
}

}  // namespace

Section trend_pictures(const SeriesTrends& trends) {
  std::vector<const CaseTrend*> cases;
  for (const CaseTrend& trend : trends.cases) cases.push_back(&trend);
  std::ranges::stable_sort(cases, std::greater(), largest_step);
  std::string note = "The cases with the largest steps come first. Excluded runs are left out.";
  if (cases.size() > most_charts) {
    note += fmt::format(" {} of {} are drawn; --filter picks others.", most_charts, cases.size());
    cases.resize(most_charts);
  }
  std::vector<Choice> pages;
  const auto stepped = static_cast<std::size_t>(
      std::ranges::count_if(cases, [](const CaseTrend* each) { return largest_step(each) > 0; }));
  for (std::size_t first = 0, end = 0; first < cases.size(); first = end) {
    end = std::min(first < stepped ? stepped : cases.size(), first + charts_at_once);
    std::string charts;
    for (std::size_t at = first; at < end; ++at)
      charts += chart_svg(trend_chart(trends, *cases[at]));
    pages.push_back({fmt::format("Cases {} to {}, {}, from {}", first + 1, end,
                                 first < stepped ? "with steps" : "flat", cases[first]->track.name),
                     html_grid(charts)});
  }
  return {"Trends: " + series_title(trends.series), note, {}, html_chooser("Show", pages)};
}

}  // namespace warpgauge
