#include "report/report_json.hpp"

#include <fmt/format.h>

#include <unordered_set>

#include "base/json/codec.hpp"
#include "base/json/file.hpp"
#include "report/driver_name.hpp"
#include "report/figures.hpp"
#include "report/report_fields.hpp"

namespace warpgauge {
namespace {

// Six digits are finer than any timer, and keep reports small.
Json figure_json(std::optional<double> value) {
  if (!value || !std::isfinite(*value)) return nullptr;
  return rounded_to_digits(*value, 6);
}

Json figure_json(double value) { return figure_json(std::optional(value)); }
Json figure_json(bool value) { return value; }
Json figure_json(const std::optional<Interval>& range) {
  return range ? Json::array({figure_json(range->low), figure_json(range->high)}) : Json();
}

Json case_json(const CaseResult& result, const std::optional<CaseFigures>& figures) {
  Json json{{"name", result.name}};
  if (const std::optional<CaseId>& id = result.id) {
    json["op"] = id->op;
    json["variant"] = id->variant;
    json["type"] = encode(id->type);
    json["size"] = id->size;
    for (const auto& [axis, value] : id->axes) json["axes"][axis] = value;
    json["block"] = id->block == automatic ? Json("auto") : Json(id->block);
    if (id->grid != automatic) json["grid"] = id->grid;
    if (id->items != automatic) json["items"] = id->items;
    json["cache"] = encode(id->cache);
  }
  json["status"] = encode(result.status);
  for (const Figure& figure : figure_table) {
    if (!figures || !figure.stored) continue;
    json[figure.key] = std::visit([&](auto at) { return figure_json(*figures.*at); }, figure.at);
  }
  json.update(encode(result));
  if (result.note.empty()) json.erase("note");
  if (result.accuracy && !result.accuracy->on_distinct_rows)
    json["accuracy"].erase("on_distinct_rows");
  if (!result.bits) json.erase("bits");
  return json;
}

}  // namespace

void require_consistent(const CaseResult& result) {
  if (result.status == Status::ok && result.rounds.empty()) {
    throw FieldError("the status is ok, but there are no samples", "rounds");
  }
  if (result.status != Status::ok && !result.rounds.empty()) {
    throw FieldError("only an ok case can have samples", "rounds");
  }
  std::unordered_set<std::uint64_t> seen;
  for (const RoundSamples& round : result.rounds) {
    if (round.samples_us.empty() || !seen.insert(round.round).second) {
      throw FieldError(fmt::format("round {} is empty or repeated", round.round), "rounds");
    }
  }
}

std::string report_to_json(const Report& report) {
  const RunFigures run = run_figures(report);
  Report context = report;
  context.cases.clear();
  Json head{{"format", report_format}, {"format_version", report_format_version}};
  head.update(encode(context));
  head.erase("cases");
  head.erase("program");
  if (report.software.python.empty()) head["software"].erase("python");
  head["timer_step_us"] = figure_json(run.grid.step_us);
  head["launch_cost_us"] = figure_json(run.launch_cost_us);
  head["empty_kernel_us"] = figure_json(run.empty_kernel_us);
  head["copy_gb_per_s"] = figure_json(run.copy_gb_per_s);

  std::string text = to_text(head, 2);
  text.resize(text.rfind('\n'));  // reopens the object
  text += ",\n  \"cases\": [";
  for (const CaseResult& result : report.cases) {
    text += &result == report.cases.data() ? "\n    " : ",\n    ";
    text += to_text(case_json(result, case_figures(result, report.device, run)));
  }
  return text + "\n  ]\n}\n";
}

Report report_from_json(const Json& json) {
  require_format(json, report_format, report_format_version);
  auto report = decode<Report>(json);
  if (!json.contains("cases")) throw FieldError("missing", "cases");
  if (report.device.kind == Backend::cpu) report.timer = Timer::host;
  name_the_library(report.software);
  std::unordered_set<std::string_view> seen;
  for_each_in(json, "cases", [&](const Json& element) {
    // No default can stand for what a case is, or for how it went.
    CaseResult& result = report.cases[seen.size()];
    decode_field<std::string>(element, "name");
    result = identified(std::move(result));
    decode_field<Status>(element, "status");
    if (!seen.insert(result.name).second) {
      throw FieldError(fmt::format("'{}' appears twice", printable(result.name)), "name");
    }
    require_consistent(result);
  });
  return report;
}

}  // namespace warpgauge
