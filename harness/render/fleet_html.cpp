#include "render/fleet_html.hpp"

#include <algorithm>
#include <cmath>

#include "render/fleet_document.hpp"
#include "render/html.hpp"
#include "render/interval_plot.hpp"
#include "render/units.hpp"

namespace warpgauge {
namespace {

std::string plot_section(const std::string& title, const char* note, std::vector<IntervalRow> rows,
                         double threshold) {
  constexpr std::size_t most_rows = 12;
  if (rows.empty()) return "";
  rows.resize(std::min(rows.size(), most_rows));
  return html_section(title, note, ratio_plot(rows, threshold));
}

std::string gpus_plot(const FleetComparison& fleet) {
  if (fleet.models.empty()) return "";
  std::vector<IntervalRow> rows;
  for (const FleetGpu& gpu : fleet.gpus) {
    if (!gpu.mean_ratio) continue;
    rows.push_back({gpu.host + " " + gpu.uuid, *gpu.mean_ratio, std::nullopt,
                    verdict_pen(gpu.verdict),
                    format_change(*gpu.mean_ratio) + ", " + std::string(name_of(gpu.verdict))});
  }
  std::ranges::stable_sort(rows, std::greater(), &IntervalRow::value);
  return plot_section("The GPUs that slowed most",
                      "New time against base time, as the geometric mean of each GPU's cases.",
                      std::move(rows), fleet.models.front().threshold);
}

std::string model_plot(const Comparison& model) {
  std::vector<IntervalRow> rows;
  for (const CaseComparison& compared : model.cases) {
    if (compared.change) rows.push_back(change_row(compared.name, *compared.change));
  }
  std::ranges::stable_sort(rows, std::greater(),
                           [](const IntervalRow& row) { return std::abs(std::log(row.value)); });
  return plot_section(model_name(model) + ": Largest shifts",
                      "The median GPU's change, with its 95% interval.", std::move(rows),
                      model.threshold);
}

Table gpu_table(const FleetComparison& fleet) {
  Table table{{{"host"}, {"GPU"}, {"model"}, {"mean change", Align::right}, {"what"}}};
  for (const FleetGpu& gpu : fleet.gpus) {
    table.rows.push_back({gpu.host, gpu.uuid, gpu.model,
                          gpu.mean_ratio ? format_change(*gpu.mean_ratio) : "", gpu_line(gpu)});
  }
  return table;
}

}  // namespace

std::string fleet_html(const FleetComparison& fleet) {
  const Document document = fleet_document(fleet);
  const std::span<const Section> sections = document.sections;
  std::string body = html_sections(sections.first(1)) + gpus_plot(fleet);
  for (const Comparison& model : fleet.models) body += model_plot(model);
  body += html_sections(sections.subspan(1));
  body += html_section("Every GPU", "", html_table(gpu_table(fleet), true));
  return html_page(document, body);
}

}  // namespace warpgauge
