#include "render/history_json.hpp"

#include "report/json_codec.hpp"

namespace warpgauge {
namespace {

constexpr int format_version = 1;

Json runs_json(const Series& series) {
  Json runs = Json::array();
  for (const StoredRun* run : series.runs) {
    runs.push_back({{"id", run->id},
                    {"date", run->date},
                    {"commit", run->commit},
                    {"driver", run->context.software.driver},
                    {"notes", Json::array()}});
  }
  for (const auto& [note, run] : series.notes) {
    runs[run]["notes"].push_back(
        {{"kind", encode(note->kind)}, {"reason", note->reason}, {"filter", note->filter}});
  }
  return runs;
}

Json event_json(const TrendEvent& event, const Series& series) {
  Json cases = Json::array();
  for (const CaseShift& shift : event.shifts) {
    cases.push_back({{"name", shift.name},
                     {"before_us", shift.before_us},
                     {"after_us", shift.after_us},
                     {"ratio", shift.ratio}});
  }
  return {{"kind", encode(event.kind)},
          {"run", series.runs[event.run]->id},
          {"commit", series.runs[event.run]->commit},
          {"driver", series.runs[event.run]->context.software.driver},
          {"previous_run", series.runs[event.previous]->id},
          {"earliest_run", series.runs[event.earliest]->id},
          {"latest_run", series.runs[event.latest]->id},
          {"ratio", event.ratio},
          {"accepted", event.accepted != nullptr},
          {"cases", std::move(cases)}};
}

}  // namespace

std::string history_json(const Trends& trends) {
  Json all = Json::array();
  for (const SeriesTrends& found : trends.series) {
    Json events = Json::array();
    for (const TrendEvent& event : found.events) events.push_back(event_json(event, found.series));
    all.push_back({{"device", found.series.device},
                   {"events", std::move(events)},
                   {"runs", runs_json(found.series)}});
  }
  const Json json{{"format", "warpgauge-trends"},
                  {"format_version", format_version},
                  {"warnings", encode(trends.warnings)},
                  {"series", std::move(all)}};
  return to_text(json, 2) + '\n';
}

}  // namespace warpgauge
