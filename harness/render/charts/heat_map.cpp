#include <fmt/format.h>

#include <algorithm>
#include <limits>
#include <map>
#include <set>

#include "base/text.hpp"
#include "render/charts/report_charts.hpp"
#include "render/formats/html.hpp"
#include "render/formats/units.hpp"

namespace warpgauge {
namespace {

using Cells = std::map<std::uint64_t, const CaseView*>;  // by block

struct HeatMap {
  std::set<std::uint64_t> blocks;
  std::map<std::pair<Axes, std::uint64_t>, Cells> rows;  // by size
};

double time_or_infinity(const CaseView& view) {
  return view.figures ? view.figures->median_us : std::numeric_limits<double>::infinity();
}

// Cases that differ only in grid or items share a cell. It shows a failure, or else the fastest.
bool outranks(const CaseView& view, const CaseView& other) {
  return std::pair(!is_failure(view.result->status), time_or_infinity(view)) <
         std::pair(!is_failure(other.result->status), time_or_infinity(other));
}

std::string_view short_status(Status status) {
  if (is_failure(status)) return "failed";
  if (status == Status::unsupported) return "refused";
  return status == Status::out_of_memory ? "too big" : "no time";
}

std::string cell_html(const CaseView& view, double best_us) {
  const CaseResult& result = *view.result;
  if (!view.figures) {
    return fmt::format(R"(<td class="untimed" title="{}: {}">{}</td>)", name_of(result.status),
                       html_text(result.reason), short_status(result.status));
  }
  const CaseFigures& figures = *view.figures;
  const double share = best_us / figures.median_us;
  // Cubing spreads out the shares near 1, among which a choice is made.
  return fmt::format(
      R"(<td{} style="--share:{:.2f}" title="{}, {} of the best speed">{}</td>)",
      figures.median_us == best_us ? R"( class="best")" : "", share * share * share,
      format_time(figures.median_us), format_percent(share),
      figures.gb_per_s ? format_figure(figures.gb_per_s) : format_time(figures.median_us));
}

std::string row_html(const Cells& cells, const HeatMap& map) {
  double best_us = std::numeric_limits<double>::infinity();
  for (const auto& [block, view] : cells) best_us = std::min(best_us, time_or_infinity(*view));
  std::string html =
      fmt::format(R"(<tr><th scope="row">{}</th>)", size_text(*cells.begin()->second->result->id));
  for (const std::uint64_t block : map.blocks) {
    const auto cell = cells.find(block);
    html += cell == cells.end() ? "<td></td>" : cell_html(*cell->second, best_us);
  }
  return html + "</tr>\n";
}

std::string map_html(const std::string& variant, const HeatMap& map) {
  std::string html = fmt::format(
      R"(<div class="scroll" tabindex="0"><table class="heat"><caption>{}: GB/s by size and block)"
      R"(</caption><thead><tr><th scope="col">size</th>)",
      html_text(variant));
  for (const std::uint64_t block : map.blocks) {
    html += fmt::format(R"(<th scope="col">{}</th>)", block_name(block));
  }
  html += "</tr></thead><tbody>\n";
  for (const auto& [size, cells] : map.rows) html += row_html(cells, map);
  return html + "</tbody></table></div>\n";
}

}  // namespace

std::string heat_maps_html(const CaseGroup& group) {
  std::map<std::string, HeatMap> maps;
  for (const CaseView* view : group.cases) {
    const std::optional<CaseId>& id = view->result->id;
    if (!id) continue;
    HeatMap& map = maps[id->variant];
    map.blocks.insert(id->block);
    const CaseView*& cell = map.rows[{id->axes, id->size}][id->block];
    if (cell == nullptr || outranks(*view, *cell)) cell = view;
  }
  std::string html;
  for (const auto& [variant, map] : maps) {
    if (map.blocks.size() > 1) html += map_html(variant, map);
  }
  return html;
}

}  // namespace warpgauge
