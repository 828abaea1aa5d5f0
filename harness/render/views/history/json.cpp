#include "base/json/codec.hpp"
#include "base/mapped.hpp"
#include "render/views/history/view.hpp"

namespace warpgauge {

WARPGAUGE_FIELDS(CaseShift, name, before_us, after_us, ratio)

namespace {

constexpr int trends_format_version = 1;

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
  return {{"kind", encode(event.kind)},
          {"run", series.runs[event.run]->id},
          {"commit", series.runs[event.run]->commit},
          {"driver", series.runs[event.run]->context.software.driver},
          {"previous_run", series.runs[event.previous]->id},
          {"earliest_run", series.runs[event.earliest]->id},
          {"latest_run", series.runs[event.latest]->id},
          {"ratio", event.ratio},
          {"accepted", event.accepted != nullptr},
          {"cases", encode(event.shifts)}};
}

}  // namespace

std::string history_json(const Trends& trends) {
  Json all = Json::array();
  for (const SeriesTrends& found : trends.series) {
    const auto in_series = [&](const TrendEvent& event) { return event_json(event, found.series); };
    all.push_back({{"device", found.series.device},
                   {"timer", encode(found.series.runs.back()->context.timer)},
                   {"failing", mapped(found.failing,
                                      [&](const FailingCase& each) {
                                        return Json{
                                            {"name", each.stored->name},
                                            {"status", encode(each.stored->status)},
                                            {"since_run", found.series.runs[each.since]->id}};
                                      })},
                   {"events", mapped(found.events, in_series)},
                   {"runs", runs_json(found.series)}});
  }
  const Json json{{"format", "warpgauge-trends"},
                  {"format_version", trends_format_version},
                  {"warnings", encode(trends.warnings)},
                  {"series", std::move(all)}};
  return to_text(json, 2) + '\n';
}

}  // namespace warpgauge
