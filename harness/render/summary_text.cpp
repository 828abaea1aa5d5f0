#include "render/summary_text.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/text.hpp"
#include "render/table.hpp"
#include "render/units.hpp"

namespace warpgauge {
namespace {

constexpr std::size_t rows_on_a_screen = 32;
constexpr std::size_t reasons_on_a_screen = 6;

std::string heading(const Summary& summary) {
  const Report& report = *summary.report;
  std::vector<std::string> device{report.device.name.empty() ? "Unknown device"
                                                             : report.device.name};
  if (!report.software.driver.empty()) device.push_back("driver " + report.software.driver);
  if (!report.software.runtime.empty()) device.push_back("CUDA " + report.software.runtime);
  if (report.software.code == "ptx") device.emplace_back("PTX compiled by the driver");
  if (report.source != Source::warpgauge)
    device.push_back(fmt::format("read from {}", name_of(report.source)));

  std::vector<std::string> costs;
  if (const auto& peak = report.device.peak_gb_per_s)
    costs.push_back(fmt::format("peak {:.0f} GB/s", *peak));
  if (const auto& copy = summary.run.copy_gb_per_s)
    costs.push_back(fmt::format("copy {:.0f} GB/s", *copy));
  if (const auto& floor = summary.run.empty_kernel_us)
    costs.push_back("empty kernel " + format_time(*floor));
  if (const auto& cost = summary.run.launch_cost_us)
    costs.push_back("host launch " + format_time(*cost));
  return printable(join(device, ", ")) + '\n' + (costs.empty() ? "" : join(costs, ", ") + '\n');
}

// One variant's figures side by side, leaving out those that no row has.
class VariantColumn {
 public:
  VariantColumn(const std::vector<const SummaryRow*>& rows, const std::string& variant) {
    std::vector<std::vector<std::string>> cells{{"block", "GB/s", "peak", "xCUB"}};
    for (const SummaryRow* row : rows) {
      const auto best = row->best.find(variant);
      cells.push_back(best == row->best.end() ? std::vector<std::string>(4)
                                              : figures_of(best->second));
    }
    lines_.resize(cells.size());
    for (std::size_t part = 0; part < 4; ++part) {
      const auto says_little = [&](const auto& cell) {
        return cell[part].empty() || cell[part] == "auto";
      };
      if (std::all_of(cells.begin() + 1, cells.end(), says_little)) continue;
      std::size_t width = 0;
      for (const auto& cell : cells) width = std::max(width, cell[part].size());
      for (std::size_t line = 0; line < cells.size(); ++line) {
        lines_[line] += fmt::format(" {:>{}}", cells[line][part], width);
      }
      is_empty_ = false;
    }
  }

  [[nodiscard]] bool is_empty() const { return is_empty_; }
  [[nodiscard]] const std::string& line(std::size_t index) const { return lines_.at(index); }

 private:
  static std::vector<std::string> figures_of(const CaseView& view) {
    const CaseId id = view.result->id.value_or(CaseId{});
    const CaseFigures figures = view.figures.value_or(CaseFigures{});
    const double speed = figures.gb_per_s.value_or(0);
    return {block_name(id.block), fmt::format("{:.{}f}", speed, speed < 100 ? 1 : 0),
            figures.percent_of_peak ? fmt::format("{:.0f}%", *figures.percent_of_peak) : "",
            view.speedup_over_cub && id.variant != "cub"
                ? fmt::format("{:.2f}", *view.speedup_over_cub)
                : ""};
  }

  std::vector<std::string> lines_;
  bool is_empty_ = true;
};

bool stays_in_cache(const SummaryRow& row) {
  return row.cache == Cache::hot &&
         row.best.begin()->second.figures.value_or(CaseFigures{}).fits_in_l2;
}

// Rows of one type and one cache state.
std::string best_shapes(const Summary& summary, const std::vector<const SummaryRow*>& rows) {
  Table table{
      .columns = {{fmt::format("{}, {}", name_of(rows[0]->type), name_of(rows[0]->cache))}}};
  table.rows.push_back({""});
  for (const SummaryRow* row : rows) {
    table.rows.push_back({fmt::format("{:<4} {}{}", row->op, format_size(row->size),
                                      stays_in_cache(*row) ? "*" : "")});
  }
  for (const std::string& variant : summary.variants) {
    const VariantColumn column(rows, variant);
    if (column.is_empty()) continue;
    table.columns.push_back({" " + variant});
    for (std::size_t line = 0; line < table.rows.size(); ++line)
      table.rows[line].push_back(column.line(line));
  }
  const bool any_cached =
      std::ranges::any_of(rows, [](const SummaryRow* row) { return stays_in_cache(*row); });
  return '\n' + text_table(table) +
         (any_cached ? "* fits in the cache, so it can pass the memory's peak\n" : "");
}

std::string best_shape_tables(const Summary& summary, bool every_row) {
  std::map<std::pair<Cache, Type>, std::vector<const SummaryRow*>> groups;
  for (const SummaryRow& row : summary.rows) {
    if (row.best.begin()->second.result->bytes_moved) groups[{row.cache, row.type}].push_back(&row);
  }
  if (!every_row && groups.size() > 1 &&
      summary.rows.size() + 3 * groups.size() > rows_on_a_screen) {
    const auto usual = groups.find({Cache::cold, Type::f32});
    return best_shapes(summary, (usual != groups.end() ? usual : groups.begin())->second) +
           "`warpgauge show` prints the report's other tables.\n";
  }
  std::string text;
  for (const auto& [key, rows] : groups) text += best_shapes(summary, rows);
  return text;
}

// Cases that have a time but no place in those tables, as imported ones do.
std::string plain_times(const Summary& summary) {
  Table table{.columns = {{"case"}, {"median", Align::right}, {"GB/s", Align::right}}};
  for (const CaseView& view : summary.cases) {
    const CaseResult& result = *view.result;
    if (result.status != Status::ok || (view.figures && result.id && result.bytes_moved)) continue;
    const CaseFigures figures = view.figures.value_or(CaseFigures{});
    table.rows.push_back({result.name,
                          view.figures ? format_time(figures.median_us) : "not a real time",
                          figures.gb_per_s ? fmt::format("{:.1f}", *figures.gb_per_s) : ""});
  }
  return table.rows.empty() ? "" : '\n' + text_table(table);
}

// Failures first, and cases with one reason together.
std::string what_did_not_run(const Summary& summary, bool every_row) {
  std::vector<std::vector<const CaseResult*>> groups;
  std::map<std::pair<Status, std::string>, std::size_t> group_of;
  for (const CaseResult& result : summary.report->cases) {
    if (result.status == Status::ok) continue;
    const auto [entry, is_new] =
        group_of.try_emplace({result.status, result.reason}, groups.size());
    if (is_new) groups.emplace_back();
    groups[entry->second].push_back(&result);
  }
  std::ranges::stable_partition(groups,
                                [](const auto& group) { return is_failure(group[0]->status); });

  const std::size_t shown =
      every_row ? groups.size() : std::min(groups.size(), reasons_on_a_screen);
  std::string text = groups.empty() ? "" : "\n";
  for (std::size_t index = 0; index < shown; ++index) {
    const std::vector<const CaseResult*>& group = groups[index];
    const std::size_t named = every_row ? group.size() : 1;
    for (std::size_t at = 0; at < named; ++at) {
      text += fmt::format(
          "{}  {}{}\n", printable(group[at]->name), name_of(group[at]->status),
          named < group.size() ? fmt::format(", and {} more like it", group.size() - 1) : "");
    }
    if (!group[0]->reason.empty()) text += "  " + printable(group[0]->reason) + '\n';
  }
  if (shown < groups.size()) {
    text += fmt::format("`warpgauge show` prints {}.\n",
                        count_of(groups.size() - shown, "more reason"));
  }
  return text;
}

std::string tally(const Summary& summary) {
  const Report& report = *summary.report;
  std::vector<std::string> counts;
  for (const auto& [status, count] : summary.counts)
    counts.push_back(fmt::format("{} {}", count, name_of(status)));
  const auto throttled = std::ranges::count_if(
      summary.cases, [](const CaseView& view) { return view.figures && view.figures->throttled; });
  return fmt::format(
      "\n{}: {}{}. {}{}.{}\n", count_of(report.cases.size(), "case"), join(counts, ", "),
      throttled > 0 ? fmt::format(" ({} throttled)", throttled) : "",
      count_of(report.rounds, "round"),
      report.wall_seconds > 0 ? fmt::format(" in {:.1f} s", report.wall_seconds) : "",
      report.complete ? "" : " The run did not finish.");
}

}  // namespace

std::string summary_text(const Summary& summary, bool every_row) {
  return heading(summary) + best_shape_tables(summary, every_row) + plain_times(summary) +
         what_did_not_run(summary, every_row) + tally(summary);
}

}  // namespace warpgauge
