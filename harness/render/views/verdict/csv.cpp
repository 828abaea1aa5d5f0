// One row for each case of each comparison; in a fleet, also one for each finding of a GPU.
#include "render/formats/csv.hpp"

#include "render/views/verdict/view.hpp"

namespace warpgauge {
namespace {

void add_cases(std::vector<Fields>& rows, const Comparison& comparison) {
  for (const CaseComparison& each : comparison.cases) {
    rows.push_back({{"name", text_field(each.name)},
                    {"verdict", std::string(name_of(each.verdict))},
                    {"base_us", number_field(each.base_us)},
                    {"new_us", number_field(each.new_us)},
                    {"threshold", number_field(each.threshold)},
                    {"bits_changed", flag_field(each.bits_changed)},
                    {"reason", text_field(each.reason)},
                    {"muted", text_field(each.muted)},
                    {"base", text_field(comparison.base.label)},
                    {"new", text_field(comparison.next.label)},
                    {"device", text_field(comparison.next.device)},
                    {"driver", text_field(comparison.next.driver)}});
    if (!each.change) continue;
    rows.back().insert({{"ratio", number_field(each.change->ratio)},
                        {"low", number_field(each.change->interval.low)},
                        {"high", number_field(each.change->interval.high)},
                        {"detectable", number_field(each.change->detectable)}});
  }
}

void add_gpu(std::vector<Fields>& rows, const FleetGpu& gpu) {
  const Fields own{{"device", text_field(gpu.model)},
                   {"host", text_field(gpu.host)},
                   {"uuid", text_field(gpu.uuid)}};
  for (const Finding& finding : gpu.findings) {
    rows.emplace_back(own).insert(
        {{"name", text_field(finding.cases.size() == 1 ? finding.scope
                                                       : finding.kernel + " " + finding.scope)},
         {"verdict", std::string(name_of(finding.verdict))},
         {"ratio", number_field(finding.ratio)},
         {"reason", text_field(finding.reason)},
         {"muted", text_field(finding.muted)}});
  }
  if (gpu.findings.empty() && needs_a_look(gpu))
    rows.emplace_back(own).insert(
        {{"verdict", std::string(name_of(gpu.verdict))}, {"reason", text_field(gpu_line(gpu))}});
}

}  // namespace

std::string verdict_csv(const Outcome& outcome) {
  const auto* fleet = std::get_if<FleetComparison>(&outcome);
  std::vector<Fields> rows;
  for (const Comparison& each :
       fleet != nullptr ? fleet->models : std::get<std::vector<Comparison>>(outcome))
    add_cases(rows, each);
  if (fleet != nullptr) {
    for (const FleetGpu& gpu : fleet->gpus) add_gpu(rows, gpu);
    for (const MissingHost& each : fleet->missing_hosts)
      rows.push_back({{"verdict", "missing"},
                      {"host", text_field(each.host)},
                      {"reason", text_field(missing_host_line(each))}});
  }
  return csv_text(
      "name,verdict,base_us,new_us,ratio,low,high,detectable,threshold,bits_changed,reason,muted,"
      "base,new,device,driver,host,uuid",
      rows);
}

}  // namespace warpgauge
