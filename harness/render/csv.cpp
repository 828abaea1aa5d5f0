#include "render/csv.hpp"

#include <fmt/core.h>

#include <cmath>

#include "core/text.hpp"

namespace warpgauge {
namespace {

using Fields = std::vector<std::string>;

constexpr std::string_view header =
    "name,op,variant,type,size,block,cache,status,median_us,gb_per_s,percent_of_peak,device,driver,"
    "grid,items,low_us,high_us,percent_of_limit,speedup_over_cub,fits_in_l2,throttled,rounds,"
    "reason\n";

// A spreadsheet runs a field that opens like a formula, even in quotes; an apostrophe stops it.
std::string text_field(std::string_view text) {
  Fields lines = split(text, '\n');
  for (std::string& line : lines) line = printable(line);
  std::string field = join(lines, "\n");
  if (trim(text).find_first_of("=+-@") == 0) field = '\'' + field;
  if (field.find_first_of(",;\"\n") == std::string::npos) return field;
  return '"' + join(split(field, '"'), "\"\"") + '"';
}

std::string number_field(std::optional<double> value) {
  return value && std::isfinite(*value) ? fmt::format("{:.6g}", *value) : "";
}

std::string asked_for(std::uint64_t count) {
  return count == automatic ? "" : std::to_string(count);
}

Fields identity_fields(const std::optional<CaseId>& id) {
  if (!id) return Fields(6);
  return {text_field(id->op),       text_field(id->variant), std::string(name_of(id->type)),
          std::to_string(id->size), block_name(id->block),   std::string(name_of(id->cache))};
}

Fields main_figure_fields(const std::optional<CaseFigures>& figures) {
  if (!figures) return Fields(3);
  return {number_field(figures->median_us), number_field(figures->gb_per_s),
          number_field(figures->percent_of_peak)};
}

Fields shape_fields(const std::optional<CaseId>& id) {
  return id ? Fields{asked_for(id->grid), asked_for(id->items)} : Fields(2);
}

Fields further_figure_fields(const CaseView& view) {
  if (!view.figures) return Fields(6);
  const std::optional<Interval>& interval = view.figures->interval_us;
  return {
      interval ? number_field(interval->low) : "",  interval ? number_field(interval->high) : "",
      number_field(view.figures->percent_of_limit), number_field(view.speedup_over_cub),
      fmt::format("{}", view.figures->fits_in_l2),  fmt::format("{}", view.figures->throttled)};
}

}  // namespace

std::string report_csv(const Summary& summary) {
  const std::string device = text_field(summary.report->device.name);
  const std::string driver = text_field(summary.report->software.driver);
  std::string text(header);
  for (const CaseView& view : summary.cases) {
    const CaseResult& result = *view.result;
    text += fmt::format("{},{},{},{},{},{},{},{},{},{}\n", text_field(result.name),
                        join(identity_fields(result.id), ","), name_of(result.status),
                        join(main_figure_fields(view.figures), ","), device, driver,
                        join(shape_fields(result.id), ","), join(further_figure_fields(view), ","),
                        result.rounds.size(), text_field(result.reason));
  }
  return text;
}

}  // namespace warpgauge
