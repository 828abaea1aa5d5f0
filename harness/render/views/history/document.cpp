#include <fmt/format.h>

#include <algorithm>

#include "base/input/timestamp.hpp"
#include "base/mapped.hpp"
#include "base/text.hpp"
#include "history/evidence.hpp"
#include "render/formats/markdown.hpp"
#include "render/formats/units.hpp"
#include "render/views/history/view.hpp"

namespace warpgauge {
namespace {

std::string commit_or_id(const StoredRun& run) {
  return run.commit.empty() ? "run " + short_id(run) : short_commit(run);
}

std::string driver_words(const DriverChange& change) {
  return fmt::format("driver {} to {}", change.from, change.to);
}

std::string remarks_on(const TrendEvent& event, const SeriesTrends& trends) {
  const std::vector<const StoredRun*>& runs = trends.series.runs;
  std::vector<std::string> remarks;
  for (const DriverChange& change : trends.driver_changes) {
    if (event.previous < change.run && change.run <= event.latest) {
      remarks.push_back(driver_words(change));
    }
  }
  if (event.earliest != event.latest) {
    remarks.push_back(fmt::format(
        "{} from {} to {}", event.kind == EventKind::drift ? "gradual," : "could be anywhere",
        commit_or_id(*runs[event.earliest]), commit_or_id(*runs[event.latest])));
  }
  if (event.run + 1 == runs.size()) remarks.emplace_back("one run so far");
  if (event.accepted != nullptr) remarks.push_back("accepted: " + event.accepted->reason);
  return join(remarks, "; ");
}

Table table_of_runs(const std::vector<Column>& further_columns) {
  Table table{{{"run"}, {"date"}, {"commit"}}};
  table.columns.insert(table.columns.end(), further_columns.begin(), further_columns.end());
  return table;
}

void add_row(Table& table, const StoredRun& run, const std::vector<std::string>& further_cells) {
  table.rows.push_back({short_id(run), day_of(run.date), short_commit(run)});
  table.rows.back().insert(table.rows.back().end(), further_cells.begin(), further_cells.end());
}

Table events_table(const SeriesTrends& trends, bool odd_runs) {
  Table table = table_of_runs({{"time", Align::right}, {"cases"}, {"remarks"}});
  for (const TrendEvent& event : trends.events) {
    if ((event.kind == EventKind::odd_run) != odd_runs) continue;
    add_row(table, *trends.series.runs[event.run],
            {format_change(event.ratio), join_some(mapped(event.shifts, &CaseShift::name), 1),
             remarks_on(event, trends)});
  }
  return table;
}

Table failing_table(const SeriesTrends& trends) {
  Table table = table_of_runs({{"case"}, {"status"}, {"reason"}});
  for (const auto& [stored, since] : trends.failing) {
    add_row(table, *trends.series.runs[since],
            {stored->name, std::string(name_of(stored->status)), stored->reason});
  }
  return table;
}

Table drivers_table(const SeriesTrends& trends) {
  Table table = table_of_runs({{"from"}, {"to"}});
  for (const DriverChange& change : trends.driver_changes) {
    add_row(table, *trends.series.runs[change.run], {change.from, change.to});
  }
  std::ranges::reverse(table.rows);
  return table;
}

std::string note_words(const PlacedNote& placed, const Series& series) {
  const HistoryNote& note = *placed.note;
  if (note.kind == NoteKind::exclude) return "excluded";
  if (note.kind == NoteKind::pin) return &placed == pin_of(series) ? "pinned" : "no longer pinned";
  return note.filter.empty() ? "accepted" : "accepted for " + note.filter;
}

Table notes_table(const Series& series) {
  Table table = table_of_runs({{"note"}, {"reason"}});
  for (const PlacedNote& placed : series.notes) {
    add_row(table, *series.runs[placed.run], {note_words(placed, series), placed.note->reason});
  }
  std::ranges::reverse(table.rows);
  return table;
}

std::string series_line(const SeriesTrends& trends) {
  const std::vector<const StoredRun*>& runs = trends.series.runs;
  const std::string& driver = runs.back()->context.software.driver;
  std::string line = fmt::format(
      "{}: {} of {}, {} to {}", series_title(trends.series), count_of(runs.size(), "run"),
      count_of(trends.cases.size(), "case"), day_of(runs.front()->date), day_of(runs.back()->date));
  if (!driver.empty()) line += "; now on driver " + driver;
  if (runs.size() < least_history_runs) line += "; too little history to find any but gross steps";
  return line;
}

Document history_document(const Trends& trends) {
  Document document{.warnings = trends.warnings};
  std::uint64_t runs = 0;
  std::uint64_t steps = 0;
  std::vector<std::string> failing;
  std::vector<std::pair<double, std::string>> slower;
  for (const SeriesTrends& found : trends.series) {
    const std::string of = trends.series.size() > 1 ? ": " + series_title(found.series) : "";
    const std::vector<Section> sections{
        {"Failing" + of,
         "These have no time in the latest run. Each row has the run where that began.",
         failing_table(found)},
        {"Steps" + of, "", events_table(found, false)},
        {"Odd runs" + of,
         "Each is far from the runs on both sides. `history exclude` sets one aside.",
         events_table(found, true)},
        {"Driver changes" + of, "", drivers_table(found)},
        {"Notes" + of, "", notes_table(found.series)}};
    for (const Section& section : sections) document.add(section);
    document.summary.push_back(series_line(found));
    runs += found.series.runs.size();
    steps += sections[1].table.rows.size();
    for (const FailingCase& each : found.failing) failing.push_back(each.stored->name);
    for (const auto& [name, ratio] : found.slower_now) slower.emplace_back(ratio, name);
  }
  document.headline =
      runs == 0 ? "The history has no runs."
                : fmt::format("{} in {}.", steps == 0 ? "No step" : count_of(steps, "step"),
                              count_of(runs, "run"));
  if (!slower.empty()) {
    const auto [ratio, name] = std::ranges::max(slower);
    document.headline +=
        fmt::format(" Slower now: {}{} ({}).",
                    slower.size() > 1 ? count_of(slower.size(), "case") + ", led by " : "", name,
                    format_change(ratio));
  } else if (steps > 0) {
    document.headline += " No case is slower now, unless that was accepted.";
  }
  if (!failing.empty())
    document.headline = fmt::format("Failing: {}. {}", join_some(failing, 2), document.headline);
  return document;
}

Table runs_table(const Trends& trends) {
  Table table{
      {{"run"}, {"date"}, {"commit"}, {"device"}, {"driver"}, {"cases", Align::right}, {"notes"}}};
  for (const SeriesTrends& found : trends.series) {
    const Series& series = found.series;
    std::vector<std::vector<std::string>> notes(series.runs.size());
    for (const PlacedNote& placed : series.notes)
      notes[placed.run].push_back(note_words(placed, series));
    for (const DriverChange& change : found.driver_changes)
      notes[change.run].emplace_back("new driver");
    for (std::size_t index = series.runs.size(); index-- > 0;) {
      const StoredRun& run = *series.runs[index];
      table.rows.push_back({short_id(run), run.date, short_commit(run), series.device,
                            run.context.software.driver, std::to_string(run.cases.size()),
                            join(notes[index], ", ")});
    }
  }
  table.interactive = true;
  return table;
}

}  // namespace

std::string series_title(const Series& series) {
  const std::string device = series.device.empty() ? "Unnamed device" : series.device;
  return series.runs.back()->context.timer == Timer::kernel ? device + ", kernel timer" : device;
}

std::string render_history(const Trends& trends, Format format, bool only_runs) {
  if (format == Format::json) return history_json(trends);
  if (format == Format::csv) return history_csv(trends);
  if (only_runs && format == Format::text) return text_table(runs_table(trends));
  if (only_runs && format == Format::markdown) return markdown_table(runs_table(trends));
  Document document = history_document(trends);
  if (format == Format::html) {
    for (const SeriesTrends& series : trends.series) document.add(trend_pictures(series));
    document.add({"Every run", "", runs_table(trends)});
  }
  return lay_out(document, format);
}

}  // namespace warpgauge
