// Each variant's best launch shape, in a table for each type and cache state.
#include <fmt/format.h>

#include <algorithm>

#include <set>
#include "base/mapped.hpp"
#include "base/text.hpp"
#include "render/formats/units.hpp"
#include "render/views/report/view.hpp"

namespace warpgauge {
namespace {

constexpr std::size_t rows_on_a_screen = 32;

constexpr std::size_t screen_columns = 100;

using Rows = std::vector<const SummaryRow*>;

// The launch is then most of the time, and the bytes say nothing of the memory.
bool is_launch_bound(const SummaryRow& row) {
  return std::ranges::all_of(row.best, [](const auto& best) {
    const std::optional<double> share = best.second.figures.value_or(CaseFigures{}).percent_of_peak;
    return share && *share < 10;
  });
}

// How much of each variant a table has room for.
enum class Room : std::uint8_t { page, terminal, narrow_terminal };

// A terminal has no column for the time, and shows it where the bandwidth says nothing.
std::string speed_text(const SummaryRow& row, const CaseFigures& figures, Room room) {
  if (room != Room::page && (is_launch_bound(row) || !figures.gb_per_s))
    return join(split(format_time(figures.median_us), ' '), "");
  if (!figures.gb_per_s) return "";
  const std::string speed =
      fmt::format("{:.{}f}", *figures.gb_per_s, *figures.gb_per_s < 100 ? 1 : 0);
  return room != Room::narrow_terminal && figures.percent_of_peak
             ? fmt::format("{} {:3.0f}%", speed, *figures.percent_of_peak)
             : speed;
}

// "1.05", and with a chosen baseline "1.05 (1.03-1.07)". Empty for the baseline itself.
std::string speedup_text(const Summary& summary, const CaseView& view) {
  const CaseFigures figures = view.figures.value_or(CaseFigures{});
  const std::vector<std::string>& usual = summary.report->baselines;
  if (!figures.speedup ||
      view.result->id->variant == summary.baseline.value_or(usual.empty() ? "" : usual[0]))
    return "";
  const std::optional<Interval>& range = figures.speedup_interval;
  return summary.baseline && range
             ? fmt::format("{:.2f} ({:.2f}-{:.2f})", *figures.speedup, range->low, range->high)
             : fmt::format("{:.2f}", *figures.speedup);
}

// One variant's figures, without those that no row has. A block that all its rows share goes into
// the title.
Section variant_figures(const Summary& summary, const Rows& rows, const std::string& variant,
                        Room room) {
  const bool with_peak = summary.report->device.peak_gb_per_s && room != Room::narrow_terminal;
  const std::array<std::string, 4> titles{"block", "time", with_peak ? "GB/s peak" : "GB/s",
                                          summary.baseline ? "speed-up" : "xCUB"};
  std::array<std::vector<std::string>, 4> cells;
  std::set<std::string> blocks;
  for (const SummaryRow* row : rows) {
    for (std::vector<std::string>& column : cells) column.emplace_back();
    if (!row->best.contains(variant)) continue;
    const CaseView& view = row->best.at(variant);
    cells[0].back() = *blocks.insert(block_name(view.result->id->block)).first;
    cells[1].back() = room == Room::page ? format_time(view.figures->median_us) : "";
    cells[2].back() = speed_text(*row, *view.figures, room);
    cells[3].back() = speedup_text(summary, view);
  }
  Section own{variant +
              (blocks.size() == 1 && !blocks.contains("auto") ? " (" + *blocks.begin() + ")" : "")};
  own.table.rows.resize(rows.size());
  for (std::size_t part = blocks.size() == 1 ? 1 : 0; part < cells.size(); ++part) {
    if (std::ranges::count(cells[part], "") == std::ssize(rows)) continue;
    own.table.columns.push_back({titles[part], Align::right});
    for (std::size_t row = 0; row < rows.size(); ++row)
      own.table.rows[row].push_back(cells[part][row]);
  }
  return own;
}

// A terminal packs the variant's columns into one, whose first row has their titles.
Table widened(Table table, const Section& own, Room room) {
  if (room == Room::page) {
    for (const Column& column : own.table.columns)
      table.columns.push_back({own.title + " " + column.title, column.align});
    for (std::size_t row = 0; row < table.rows.size(); ++row)
      std::ranges::copy(own.table.rows[row], std::back_inserter(table.rows[row]));
    return table;
  }
  table.columns.push_back({" " + own.title});
  const std::vector<std::string> lines = split(text_table(own.table, " ", " "), '\n');
  for (std::size_t row = 0; row < table.rows.size(); ++row) table.rows[row].push_back(lines[row]);
  return table;
}

bool fits_a_screen(const Table& table) {
  return std::ranges::max(mapped(split(text_table(table), '\n'), code_points)) <= screen_columns;
}

bool stays_in_cache(const SummaryRow& row) {
  return row.cache == Cache::hot &&
         row.best.begin()->second.figures.value_or(CaseFigures{}).fits_in_l2;
}

// Rows of one type and one cache state. Variants that do not fit go into further tables.
std::vector<Section> best_shapes(const Summary& summary, const Rows& rows, Room room) {
  Table bare{.columns = {{fmt::format("{}, {}", name_of(rows[0]->type), name_of(rows[0]->cache))}}};
  if (room != Room::page) bare.rows = {{""}};
  bool any_cached = false;
  for (const SummaryRow* row : rows) {
    any_cached |= stays_in_cache(*row);
    bare.rows.push_back(
        {fmt::format("{:<4} {}{}", row->op, row->size_text, stays_in_cache(*row) ? "*" : "")});
  }
  std::vector<Section> sections{{.table = bare}};
  for (const std::string& variant : summary.variants) {
    const Section own = variant_figures(summary, rows, variant, room);
    if (own.table.columns.empty()) continue;
    const Table& so_far = sections.back().table;
    if (room != Room::page && so_far.columns.size() > 1 &&
        !fits_a_screen(widened(so_far, own, room)))
      sections.push_back({.table = bare});
    sections.back().table = widened(sections.back().table, own, room);
  }
  if (room == Room::terminal && sections.size() > 1)
    return best_shapes(summary, rows, Room::narrow_terminal);
  if (room == Room::page) sections[0].title = "Each variant at its best: " + bare.columns[0].title;
  if (any_cached) sections.back().note = "* fits in the cache, so it can pass the memory's peak";
  return sections;
}

Section every_shape(const Summary& summary) {
  Table table{{{"case"}, {"time", Align::right}, {"GB/s", Align::right}}};
  std::size_t picks = 0;
  for (const SummaryRow& row : summary.rows) picks += row.best.size();
  for (const auto& [result, figures] : summary.cases) {
    if (figures && result->id)
      table.rows.push_back(
          {result->name, format_time(figures->median_us), format_figure(figures->gb_per_s)});
  }
  const bool adds_something = table.rows.size() > picks;
  return adds_something && table.rows.size() + summary.rows.size() <= rows_on_a_screen
             ? Section{.table = table}
             : Section{};
}

}  // namespace

std::vector<Section> best_variant_tables(const Summary& summary, Format format, bool brief) {
  std::map<std::pair<Cache, Type>, Rows> groups;
  for (const SummaryRow& row : summary.rows) {
    if (row.best.begin()->second.result->bytes_moved) groups[{row.cache, row.type}].push_back(&row);
  }
  const bool is_cut =
      brief && groups.size() > 1 && summary.rows.size() + 3 * groups.size() > rows_on_a_screen;
  if (is_cut) {
    const auto usual = groups.find({Cache::cold, Type::f32});
    groups = {*(usual != groups.end() ? usual : groups.begin())};
  }
  std::vector<Section> sections;
  for (const auto& [key, rows] : groups)
    std::ranges::move(
        best_shapes(summary, rows, format == Format::text ? Room::terminal : Room::page),
        std::back_inserter(sections));
  if (is_cut)
    sections.back().note += std::string(sections.back().note.empty() ? "" : "\n") +
                            "`warpgauge show` prints the report's other tables.";
  if (!groups.empty() && format == Format::text) sections.push_back(every_shape(summary));
  return sections;
}

}  // namespace warpgauge
