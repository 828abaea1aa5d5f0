// Several reports side by side.
#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <set>

#include "base/console.hpp"
#include "base/errors.hpp"
#include "base/mapped.hpp"
#include "base/text.hpp"
#include "render/formats/html.hpp"
#include "render/formats/units.hpp"
#include "render/views/health.hpp"
#include "render/views/report/view.hpp"

namespace warpgauge {
namespace {

using Summaries = std::span<const Summary>;
using Titles = std::vector<std::string>;

// By the first thing that tells them all apart.
Titles titles_of(Summaries summaries, const Titles& files) {
  for (const std::string_view form : {"{0}", "{1}", "{0}, {1}", "{2}"}) {
    const Titles titles = mapped(summaries, [&](const Summary& each) {
      return fmt::format(fmt::runtime(form), each.report->device.name, each.report->software.driver,
                         each.report->host);
    });
    const std::set<std::string> distinct(titles.begin(), titles.end());
    if (distinct.size() == titles.size() && !distinct.contains("")) return titles;
  }
  const Titles names = mapped(files, [](const std::string& file) {
    return std::filesystem::path(file).filename().string();
  });
  return std::set(names.begin(), names.end()).size() == names.size() ? names : files;
}

// Each variant at its best, and the cases that have no variant, by the name of their row.
std::vector<std::pair<std::string, CaseView>> named_rows(const Summary& summary) {
  std::vector<std::pair<std::string, CaseView>> rows;
  for (const SummaryRow& row : summary.rows) {
    for (const std::string& variant : summary.variants) {
      if (!row.best.contains(variant)) continue;
      const CaseId& id = *row.best.at(variant).result->id;
      rows.emplace_back(
          fmt::format("{}/{}{} {} {} {}", id.op, id.variant, row.op.substr(id.op.size()),
                      name_of(id.type), row.size_text, name_of(id.cache)),
          row.best.at(variant));
    }
  }
  for (const CaseView& view : summary.cases) {
    if (!view.result->id || is_failure(view.result->status))
      rows.emplace_back(view.result->name, view);
  }
  return rows;
}

Section several_times_section(Summaries summaries, const Titles& titles) {
  Section section{"Each variant at its best",
                  "The median time. In brackets is its ratio to the first time of its row, which "
                  "may be noise: `warpgauge compare` judges that.",
                  {{{"case"}}}};
  std::vector<std::vector<std::string>>& rows = section.table.rows;
  std::map<std::string, std::pair<std::size_t, double>> firsts;  // a row's place and first time
  for (std::size_t column = 0; column < summaries.size(); ++column) {
    section.table.columns.push_back({titles[column], Align::right});
    for (const auto& [name, view] : named_rows(summaries[column])) {
      const auto [first, is_new] = firsts.try_emplace(name, rows.size(), 0);
      if (is_new) rows.emplace_back(summaries.size() + 1).front() = name;
      auto& [place, first_us] = first->second;
      std::string& cell = rows[place][column + 1];
      if (!view.figures) {
        cell = name_of(view.result->status);
      } else if (first_us == 0) {
        cell = format_time(first_us = view.figures->median_us);
      } else {
        cell = fmt::format("{} ({})", format_time(view.figures->median_us),
                           format_ratio(view.figures->median_us / first_us));
      }
    }
  }
  return section;
}

// Too many reports for a column each: for each model and timer, how their times spread.
void add_spreads(Document& document, Summaries summaries) {
  using Timed = std::pair<double, const Report*>;
  std::map<std::string, std::pair<Titles, std::map<std::string, std::vector<Timed>>>> models;
  for (const Summary& summary : summaries) {
    const Report& report = *summary.report;
    auto& [order, times] =
        models[fmt::format("{}{}{} timer", report.device.name,
                           report.device.name.empty() ? "" : ", ", name_of(report.timer))];
    for (const auto& [name, view] : named_rows(summary)) {
      if (!view.figures) continue;
      if (!times.contains(name)) order.push_back(name);
      times[name].emplace_back(view.figures->median_us, &report);
    }
  }
  for (auto& [model, rows] : models) {
    Section section{"Each variant at its best: " + model,
                    "",
                    {{{"case"},
                      {"reports", Align::right},
                      {"fastest", Align::right},
                      {"median", Align::right},
                      {"slowest", Align::right},
                      {"slowest host"}}}};
    for (const std::string& name : rows.first) {
      std::vector<Timed>& times = rows.second.at(name);
      std::ranges::stable_sort(times, {}, &Timed::first);
      const std::string& host = times.back().second->host;
      section.table.rows.push_back(
          {name, std::to_string(times.size()), format_time(times.front().first),
           format_time(times[times.size() / 2].first), format_time(times.back().first),
           host.substr(0, host.find('.'))});
    }
    document.add(section);
  }
}

// For each operation, type and cache state, a chart for each variant, with a line for each report.
std::vector<std::pair<std::string, std::vector<Chart>>> overlaid(Summaries summaries,
                                                                 const Titles& titles,
                                                                 Plotted plotted) {
  const auto groups = mapped(summaries, groups_of);
  std::vector<std::pair<std::string, std::vector<Chart>>> all;
  std::set<std::string> drawn;
  for (std::size_t owner = 0; owner < summaries.size(); ++owner) {
    for (const CaseGroup& group : groups[owner]) {
      for (const std::string& variant : summaries[owner].variants) {
        if (!drawn.insert(group.title + "/" + variant).second) continue;
        std::vector<ChartLine> lines;
        for (std::size_t at = 0; at < summaries.size(); ++at) {
          const auto own = std::ranges::find(groups[at], group.title, &CaseGroup::title);
          lines.push_back(
              {titles[at], &summaries[at], own == groups[at].end() ? nullptr : &*own, variant});
        }
        std::optional<Chart> chart = size_chart(plotted, group.title + ", " + variant, lines);
        if (!chart) continue;
        const auto known =
            std::ranges::find(all, group.title, [](const auto& each) { return each.first; });
        (known != all.end() ? *known : all.emplace_back(group.title, 0))
            .second.push_back(std::move(*chart));
      }
    }
  }
  return all;
}

Section charts_section(Summaries summaries, const Titles& titles, Plotted plotted,
                       const char* title) {
  const auto choices = mapped(overlaid(summaries, titles, plotted), [](const auto& group) {
    return Choice{group.first, html_grid(join(mapped(group.second, chart_svg), ""))};
  });
  return choices.empty()
             ? Section{}
             : Section{title, "", {}, html_chooser("Operation, type and cache", choices)};
}

void add_side_by_side(Document& document, Summaries summaries, const Titles& files,
                      const Titles& titles, Format format) {
  std::set<Timer> timers;
  for (std::size_t at = 0; at < summaries.size(); ++at) {
    const Report& report = *summaries[at].report;
    Titles facts{report.device.name,
                 report.software.driver.empty() ? "" : "driver " + report.software.driver,
                 report.host, count_of(report.cases.size(), "case")};
    std::erase(facts, "");
    document.summary.push_back(files[at] + ": " + join(facts, ", "));
    for (const std::string& warning : report_warnings(summaries[at], Format::html))
      document.warnings.push_back(titles[at] + ": " + warning);
    timers.insert(report.timer);
  }
  if (timers.size() > 1)
    document.warnings.emplace_back(
        "The timers differ, which moves every time by some microseconds.");
  if (format == Format::html) {
    document.add(charts_section(summaries, titles, Plotted::bandwidth, "Bandwidth"));
    document.add(charts_section(summaries, titles, Plotted::time, "Time"));
  }
  document.add(several_times_section(summaries, titles));
}

}  // namespace

std::string render_reports(Summaries summaries, const Titles& files, const FleetHealth& health,
                           Format format, Plotted plotted) {
  if (summaries.size() == 1 && (health.gpus.empty() || !is_laid_out(format)))
    return render_report(summaries.front(), format, plotted);
  if (format == Format::csv) return report_csv(summaries);
  const Titles titles = titles_of(summaries, files);
  if (format == Format::svg) {
    const auto groups = overlaid(summaries, titles, plotted);
    if (groups.empty())
      throw InputError("no case has a size and that figure to draw. Use --format html.");
    const Chart& chart = groups.front().second.back();
    if (groups.size() + groups.front().second.size() > 2)
      inform(printable("Drew the " + lowercase(chart.title) + "; --filter picks another."));
    return standalone_svg(chart);
  }
  if (!is_laid_out(format))
    throw InputError(fmt::format("--format {} holds one report, and there are {}.", name_of(format),
                                 summaries.size()));

  // A terminal has room for fewer columns than a page.
  const bool has_room = summaries.size() <= (format == Format::text ? 4 : 8);
  Document document = health.gpus.empty() ? Document{} : health_document(health, format);
  document.headline = trim(fmt::format("{}{}. {}", count_of(summaries.size(), "report"),
                                       has_room ? ", side by side" : "", document.headline));
  has_room ? add_side_by_side(document, summaries, files, titles, format)
           : add_spreads(document, summaries);
  for (const Section& section : document.sections)
    document.most_rows = std::max(document.most_rows, section.table.rows.size());
  return lay_out(document, format);
}

}  // namespace warpgauge
