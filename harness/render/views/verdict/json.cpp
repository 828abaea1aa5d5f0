#include "base/json/codec.hpp"
#include "base/mapped.hpp"
#include "compare/overall.hpp"
#include "render/views/verdict/view.hpp"

namespace warpgauge {

WARPGAUGE_FIELDS(BestBlockChange, problem, base_block, new_block, gain)
WARPGAUGE_FIELDS(RuledOut, slowdown, noisy_cases)
WARPGAUGE_FIELDS(MissingHost, host, in_base, in_new)

namespace {

constexpr int format_version = 1;

Json text_or_null(const std::string& text) { return text.empty() ? Json() : Json(text); }

Json json_of(const Interval& interval) { return Json::array({interval.low, interval.high}); }

void add_change(Json& json, const std::optional<Change>& change) {
  json["ratio"] = change ? Json(change->ratio) : Json();
  json["interval"] = change ? json_of(change->interval) : Json();
  json["detectable"] = change ? Json(change->detectable) : Json();
}

Json json_of(const SideDescription& side) {
  return {{"label", side.label},
          {"device", text_or_null(side.device)},
          {"driver", text_or_null(side.driver)},
          {"reports", side.reports},
          {"processes", side.processes}};
}

Json json_of(const EnvironmentDifference& difference) {
  return {{"what", difference.what}, {"base", difference.base}, {"new", difference.next}};
}

Json json_of(const CaseComparison& compared) {
  Json json{{"name", compared.name}, {"verdict", encode(compared.verdict)}};
  add_change(json, compared.change);
  json["base_us"] = encode(compared.base_us);
  json["new_us"] = encode(compared.new_us);
  json["threshold"] = compared.threshold;
  json["bits_changed"] = compared.bits_changed;
  if (!compared.lost_stability.empty()) json["lost_stability"] = compared.lost_stability;
  json["reason"] = text_or_null(compared.reason);
  json["muted"] = text_or_null(compared.muted);
  return json;
}

Json json_of(const Finding& finding) {
  return {{"verdict", encode(finding.verdict)},
          {"kernel", finding.kernel},
          {"scope", finding.scope},
          {"case_count", finding.cases.size()},
          {"ratio", encode(finding.ratio)},
          {"range", finding.range ? json_of(*finding.range) : Json()},
          {"reason", text_or_null(finding.reason)},
          {"muted", text_or_null(finding.muted)}};
}

Json json_of(const KernelMean& kernel) {
  return {{"kernel", kernel.kernel}, {"case_count", kernel.cases}, {"ratio", kernel.ratio}};
}

Json json_of(const RoundOverhead& cost) {
  Json json{{"what", cost.what},
            {"verdict", encode(cost.change.verdict)},
            {"base_us", cost.base_us},
            {"new_us", cost.new_us}};
  add_change(json, cost.change);
  return json;
}

Json json_of(const AreaVerdict& row) {
  return {{"area", encode(row.area)}, {"verdict", encode(row.verdict)}, {"case_count", row.cases}};
}

template <typename T>
Json array_of(const std::vector<T>& values) {
  return mapped(values, [](const T& value) { return json_of(value); });
}

Json head(const char* format, Verdict verdict, ExitCode code, const std::string& headline) {
  return {{"format", format},
          {"format_version", format_version},
          {"verdict", encode(verdict)},
          {"exit_code", static_cast<int>(code)},
          {"headline", headline}};
}

Json json_of(const Comparison& comparison) {
  Json json = head("warpgauge-comparison", comparison.verdict, comparison.exit_code,
                   compare_headline(comparison));
  json["cause"] = comparison.exit_code == ExitCode::no_verdict
                      ? encode(comparison.obstacles.begin()->first)
                      : Json();
  json["ruled_out"] = encode(comparison.ruled_out);
  json["base"] = json_of(comparison.base);
  json["new"] = json_of(comparison.next);
  json["differences"] = array_of(comparison.differences);
  json["warnings"] = encode(comparison.warnings);
  json["threshold"] = comparison.threshold;
  json["allowance"] = {{"reason", text_or_null(comparison.allowance_reason)},
                       {"fraction", comparison.allowance.fraction},
                       {"time_us", comparison.allowance.time_us},
                       {"placement_us", comparison.allowance.placement_us}};
  json["procedure"] = text_or_null(comparison.procedure);
  for (const auto& [verdict, count] : comparison.counts)
    json["counts"][std::string(name_of(verdict))] = count;
  json["mean_ratio"] = encode(comparison.mean_ratio);
  json["findings"] = array_of(comparison.findings);
  json["suspects"] =
      mapped(comparison.suspects, [&](std::size_t index) { return comparison.cases[index].name; });
  json["kernel_means"] = array_of(comparison.kernel_means);
  json["launch_costs"] = array_of(comparison.round_overheads);
  json["best_blocks"] = encode(comparison.best_blocks);
  json["areas"] = array_of(comparison.areas);
  json["untested"] = comparison.untested;
  json["cases"] = array_of(comparison.cases);
  return json;
}

Json json_of(const FleetGpu& gpu) {
  return {{"host", text_or_null(gpu.host)},
          {"uuid", text_or_null(gpu.uuid)},
          {"model", text_or_null(gpu.model)},
          {"verdict", encode(gpu.verdict)},
          {"mean_ratio", encode(gpu.mean_ratio)},
          {"findings", array_of(gpu.findings)},
          {"base_against_peers", encode(gpu.base_against_peers)},
          {"new_against_peers", encode(gpu.new_against_peers)},
          {"cases_behind", encode(gpu.cases_behind)},
          {"oddities", encode(gpu.oddities)}};
}

// Moves the parts' cases into one top-level list, so that every kind of output has `cases`. Each
// case names its part under `key`.
void gather(Json& whole, const char* list, Json part, const char* key, const std::string& name) {
  for (Json& compared : part["cases"]) {
    compared[key] = name;
    whole["cases"].push_back(std::move(compared));
  }
  for (const char* own : {"cases", "format", "format_version"}) part.erase(own);
  whole[list].push_back(std::move(part));
}

}  // namespace

std::string compare_json(std::span<const Comparison> comparisons) {
  if (comparisons.size() == 1) return to_text(json_of(comparisons.front()), 2) + '\n';
  Json json = head("warpgauge-comparisons", overall_verdict(comparisons),
                   overall_exit_code(comparisons), several_document(comparisons).headline);
  json["comparisons"] = Json::array();
  json["cases"] = Json::array();
  for (const Comparison& comparison : comparisons) {
    gather(json, "comparisons", json_of(comparison), "side", comparison.next.label);
  }
  return to_text(json, 2) + '\n';
}

std::string fleet_json(const FleetComparison& fleet) {
  Json json = head("warpgauge-fleet", fleet.verdict, fleet.exit_code, fleet_headline(fleet));
  json["gpu_count"] = fleet.gpus.size();
  json["paired_gpu_count"] = fleet.paired_gpus;
  json["gpus_to_look_at"] = Json::array();
  json["missing_hosts"] = encode(fleet.missing_hosts);
  for (const char* list : {"models", "cases"}) json[list] = Json::array();
  for (const FleetGpu& gpu : fleet.gpus) {
    if (needs_a_look(gpu)) json["gpus_to_look_at"].push_back(json_of(gpu));
  }
  for (const Comparison& model : fleet.models) {
    gather(json, "models", json_of(model), "model", model.base.device);
  }
  return to_text(json, 2) + '\n';
}

}  // namespace warpgauge
