// One row for each time of each case, in the runs that are not excluded.
#include "render/formats/csv.hpp"

#include "render/views/history/view.hpp"

namespace warpgauge {

std::string history_csv(const Trends& trends) {
  std::vector<Fields> rows;
  for (const SeriesTrends& found : trends.series) {
    const auto add = [&](std::size_t index, std::string_view name, Status status) -> Fields& {
      const StoredRun& run = *found.series.runs[index];
      return rows.emplace_back(Fields{{"name", text_field(name)},
                                      {"run", text_field(run.id)},
                                      {"date", run.date},
                                      {"commit", text_field(run.commit)},
                                      {"device", text_field(found.series.device)},
                                      {"driver", text_field(run.context.software.driver)},
                                      {"timer", std::string(name_of(run.context.timer))},
                                      {"status", std::string(name_of(status))}});
    };
    std::map<std::pair<std::size_t, std::string_view>, Fields> events;
    for (const TrendEvent& event : found.events) {
      for (const CaseShift& shift : event.shifts)
        events[{event.run, shift.name}] = {{"event", std::string(name_of(event.kind))},
                                           {"ratio", number_field(shift.ratio)}};
    }
    for (const auto& [track, steps] : found.cases) {
      for (std::size_t at = 0; at < track.runs.size(); ++at) {
        Fields& row = add(track.runs[at], track.name, Status::ok);
        row["median_us"] = number_field(track.times_us[at]);
        if (const auto event = events.find({track.runs[at], track.name}); event != events.end())
          row.merge(event->second);
      }
    }
    for (const auto& [stored, since] : found.failing)
      add(since, stored->name, stored->status)["event"] = "failing";
  }
  return csv_text("name,run,date,commit,device,driver,timer,status,median_us,event,ratio", rows);
}

}  // namespace warpgauge
