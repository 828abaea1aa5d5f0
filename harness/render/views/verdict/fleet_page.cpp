#include <algorithm>
#include <cmath>

#include "render/charts/interval_plot.hpp"
#include "render/formats/units.hpp"
#include "render/views/verdict/view.hpp"

namespace warpgauge {
namespace {

Section plot_section(const std::string& title, const char* note, std::vector<IntervalRow> rows) {
  constexpr std::size_t most_rows = 12;
  if (rows.empty()) return {};
  rows.resize(std::min(rows.size(), most_rows));
  return {title, note, {}, ratio_plot(rows)};
}

Section gpus_plot(const FleetComparison& fleet) {
  if (fleet.models.empty()) return {};
  std::vector<IntervalRow> rows;
  for (const FleetGpu& gpu : fleet.gpus) {
    if (!gpu.mean_ratio) continue;
    rows.push_back({gpu.host + " " + gpu.uuid, *gpu.mean_ratio, std::nullopt,
                    verdict_pen(gpu.verdict),
                    format_change(*gpu.mean_ratio) + ", " + std::string(name_of(gpu.verdict)),
                    fleet.models.front().threshold});
  }
  std::ranges::stable_sort(rows, std::greater(), &IntervalRow::value);
  return plot_section("The GPUs that slowed most",
                      "New time against base time, as the geometric mean of each GPU's cases.",
                      std::move(rows));
}

Section model_plot(const Comparison& model) {
  std::vector<IntervalRow> rows;
  for (const CaseComparison& compared : model.cases) {
    if (compared.change)
      rows.push_back(change_row(compared.name, *compared.change, compared.threshold));
  }
  std::ranges::stable_sort(rows, std::greater(),
                           [](const IntervalRow& row) { return std::abs(std::log(row.value)); });
  return plot_section(model_name(model) + ": Largest shifts",
                      "The median GPU's change, with its 95% interval.", std::move(rows));
}

}  // namespace

std::vector<Section> fleet_pictures(const FleetComparison& fleet) {
  std::vector<Section> pictures{gpus_plot(fleet)};
  for (const Comparison& model : fleet.models) pictures.push_back(model_plot(model));
  return pictures;
}

Section every_gpu(const FleetComparison& fleet) {
  Table table{{{"host"}, {"GPU"}, {"model"}, {"mean change", Align::right}, {"what"}}};
  for (const FleetGpu& gpu : fleet.gpus) {
    table.rows.push_back({gpu.host, gpu.uuid, gpu.model,
                          gpu.mean_ratio ? format_change(*gpu.mean_ratio) : "", gpu_line(gpu)});
  }
  table.interactive = true;
  return {"Every GPU", "", table};
}

}  // namespace warpgauge
