// One row for each case. A figure that does not exist is an empty field.

#include "render/formats/csv.hpp"

#include <algorithm>
#include <cmath>

#include "base/text.hpp"
#include "render/views/report/view.hpp"

namespace warpgauge {
namespace {

// Released columns keep their places. Any other figure follows them.
constexpr std::string_view placed_columns =
    "name,op,variant,type,size,block,cache,status,median_us,gb_per_s,percent_of_peak,device,driver,"
    "grid,items,low_us,high_us,percent_of_limit,speedup_over_cub,fits_in_l2,throttled,rounds,"
    "reason,timer,gated,other_processes,on_stream,beyond_peak,host,date,commit,registers,occupancy,"
    "error,axes";

template <typename T>
void put(Fields& fields, const std::string& key, const T& value) {
  if constexpr (std::is_same_v<T, bool>) {
    fields[key] = flag_field(value);
  } else if constexpr (std::is_same_v<T, std::optional<Interval>>) {
    const std::string unit = key.substr(key.rfind('_'));
    put(fields, "low" + unit, value ? value->low : NAN);
    put(fields, "high" + unit, value ? value->high : NAN);
  } else {
    fields[key] = number_field(value);
  }
}

Fields figure_fields(const CaseFigures& figures) {
  Fields fields;
  for (const Figure& figure : figure_table) {
    std::visit([&](auto at) { put(fields, figure.key, figures.*at); }, figure.at);
  }
  return fields;
}

Fields fields_of(const Report& report, const CaseView& view) {
  const CaseResult& result = *view.result;
  const std::optional<std::uint64_t> others = most_other_processes(report);
  Fields fields = view.figures ? figure_fields(*view.figures) : Fields();
  fields.insert({{"name", text_field(result.name)},
                 {"status", std::string(name_of(result.status))},
                 {"device", text_field(report.device.name)},
                 {"driver", text_field(report.software.driver)},
                 {"timer", std::string(name_of(result.on_host ? Timer::host : report.timer))},
                 {"gated", flag_field(std::ranges::all_of(result.rounds, &RoundSamples::gated))},
                 {"other_processes", others ? std::to_string(*others) : ""},
                 {"host", text_field(report.host)},
                 {"date", text_field(report.started_at)},
                 {"commit", text_field(report.software.commit)},
                 {"rounds", std::to_string(result.rounds.size())},
                 {"reason", text_field(result.reason)}});
  if (result.accuracy) fields["error"] = number_field(result.accuracy->error);
  if (!result.passes.empty()) {
    fields["registers"] = std::to_string(result.passes.front().registers);
    fields["occupancy"] = number_field(result.passes.front().occupancy);
  }
  if (const std::optional<CaseId>& id = result.id) {
    fields.insert({{"op", text_field(id->op)},
                   {"variant", text_field(id->variant)},
                   {"type", std::string(name_of(id->type))},
                   {"size", std::to_string(id->size)},
                   {"block", block_name(id->block)},
                   {"axes", text_field(axes_text(id->axes))},
                   {"cache", std::string(name_of(id->cache))}});
    if (id->grid != automatic) fields["grid"] = std::to_string(id->grid);
    if (id->items != automatic) fields["items"] = std::to_string(id->items);
  }
  return fields;
}

}  // namespace

std::string report_csv(std::span<const Summary> summaries) {
  std::vector<std::string> columns = split(placed_columns, ',');
  if (summaries.front().baseline)
    columns.insert(columns.end(), {"speedup", "low_speedup", "high_speedup"});
  for (const auto& [key, field] : figure_fields({})) {
    if (std::ranges::count(columns, key) == 0) columns.push_back(key);
  }
  std::vector<Fields> rows;
  for (const Summary& summary : summaries) {
    for (const CaseView& view : summary.cases) {
      Fields& row = rows.emplace_back(fields_of(*summary.report, view));
      if (!summary.baseline || !view.figures) continue;
      put(row, "speedup", view.figures->speedup);
      put(row, "interval_speedup", view.figures->speedup_interval);
    }
  }
  return csv_text(join(columns, ","), rows);
}

}  // namespace warpgauge
