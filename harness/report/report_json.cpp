#include "report/report_json.hpp"

#include <fmt/core.h>

#include <unordered_set>

#include "report/figures.hpp"
#include "report/format_version.hpp"
#include "report/json_codec.hpp"
#include "report/report_fields.hpp"

namespace warpgauge {
namespace {

// Six digits are finer than any timer, and keep reports small.
Json figure_json(std::optional<double> value) {
  if (!value || !std::isfinite(*value)) return nullptr;
  return std::strtod(fmt::format("{:.6g}", *value).c_str(), nullptr);
}

Json case_json(const CaseResult& result, const std::optional<CaseFigures>& figures) {
  Json json{{"name", result.name}};
  if (const std::optional<CaseId>& id = result.id) {
    json["op"] = id->op;
    json["variant"] = id->variant;
    json["type"] = encode(id->type);
    json["size"] = id->size;
    json["block"] = id->block == automatic ? Json("auto") : Json(id->block);
    if (id->grid != automatic) json["grid"] = id->grid;
    if (id->items != automatic) json["items"] = id->items;
    json["cache"] = encode(id->cache);
  }
  json["status"] = encode(result.status);
  if (figures) {
    const std::optional<Interval>& interval = figures->interval_us;
    json["median_us"] = figure_json(figures->median_us);
    json["interval_us"] =
        interval ? Json::array({figure_json(interval->low), figure_json(interval->high)}) : Json();
    json["gb_per_s"] = figure_json(figures->gb_per_s);
    json["percent_of_peak"] = figure_json(figures->percent_of_peak);
    json["percent_of_limit"] = figure_json(figures->percent_of_limit);
    json["fits_in_l2"] = figures->fits_in_l2;
  }
  json.update(encode(result));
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
  std::unordered_set<std::string_view> seen;
  for (CaseResult& result : report.cases) {
    try {
      if (!seen.insert(result.name).second) {
        throw FieldError(fmt::format("'{}' appears twice", printable(result.name)), "name");
      }
      require_consistent(result);
    } catch (const FieldError& error) {
      throw error.within(fmt::format("cases[{}]", &result - report.cases.data()));
    }
    result.id = parse_case_name(result.name);
  }
  return report;
}

}  // namespace warpgauge
