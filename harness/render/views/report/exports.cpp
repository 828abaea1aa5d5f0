// A report in other tools' formats. Cases without a time are left out: those tools would read a
// time of 0 as a speed-up.
#include <fmt/format.h>

#include <algorithm>

#include "base/console.hpp"
#include "base/json/codec.hpp"
#include "render/views/report/view.hpp"

namespace warpgauge {
namespace {

// Twelve digits drop the residue of the multiplication, and the cap keeps the result finite.
double nanoseconds(double time_us) { return rounded_to_digits(std::min(time_us, 1e300) * 1e3, 12); }

struct Repetition {
  double time_us = 0;
  std::size_t samples = 0;
};

std::vector<Repetition> repetitions_of(const Summary& summary, const CaseView& view, bool as_one) {
  const std::vector<RoundSamples>& rounds = view.result->rounds;
  const std::vector<double> times_us = round_medians_us(*view.result, summary.run.grid);
  std::vector<Repetition> each;
  Repetition whole{.time_us = median(times_us)};
  for (std::size_t round = 0; round < rounds.size(); ++round) {
    each.push_back({times_us[round], rounds[round].samples_us.size()});
    whole.samples += each.back().samples;
  }
  return as_one ? std::vector{whole} : each;
}

Json gbench_context(const Report& report) {
  return {{"date", report.started_at},        {"host_name", report.host},
          {"executable", "warpgauge"},        {"caches", Json::array()},
          {"json_schema_version", 1},         {"gpu", report.device.name},
          {"driver", report.software.driver}, {"timer", name_of(report.timer)}};
}

Json gbench_row(const CaseResult& result, std::size_t family,
                const std::vector<Repetition>& repetitions, std::size_t index) {
  const double time_ns = nanoseconds(repetitions[index].time_us);
  // The readers require a CPU time. The device's time stands in, so both columns say the same.
  Json row{{"name", result.name},
           {"family_index", family},
           {"per_family_instance_index", 0},
           {"run_name", result.name},
           {"run_type", "iteration"},
           {"repetitions", repetitions.size()},
           {"repetition_index", index},
           {"threads", 1},
           {"iterations", repetitions[index].samples},
           {"real_time", time_ns},
           {"cpu_time", time_ns},
           {"time_unit", "ns"}};
  const double rate = 1e9 * static_cast<double>(result.bytes_moved.value_or(0)) / time_ns;
  if (std::isnormal(rate)) row["bytes_per_second"] = std::round(rate);
  return row;
}

std::string gbench_file(const Summary& summary, bool rounds_as_one) {
  std::vector<std::string> rows;
  for (std::size_t family = 0; family < summary.cases.size(); ++family) {
    const CaseView& view = summary.cases[family];
    if (!view.figures) continue;
    const std::vector<Repetition> repetitions = repetitions_of(summary, view, rounds_as_one);
    for (std::size_t index = 0; index < repetitions.size(); ++index) {
      rows.push_back("\n    " + to_text(gbench_row(*view.result, family, repetitions, index)));
    }
  }
  return fmt::format("{{\n  \"context\": {},\n  \"benchmarks\": [{}\n  ]\n}}\n",
                     to_text(gbench_context(*summary.report)), join(rows, ","));
}

std::string bmf_json(const Summary& summary) {
  std::vector<std::string> entries;
  for (const CaseView& view : summary.cases) {
    if (!view.figures) continue;
    const double median_us = view.figures->median_us;
    const Interval interval = view.figures->interval_us.value_or(Interval{median_us, median_us});
    Json measures;
    measures["latency"] = {{"value", nanoseconds(median_us)},
                           {"lower_value", nanoseconds(interval.low)},
                           {"upper_value", nanoseconds(interval.high)}};
    entries.push_back(fmt::format("\n  {}: {}", to_text(view.result->name), to_text(measures)));
  }
  return "{" + join(entries, ",") + "\n}\n";
}

}  // namespace

std::string exported(const Summary& summary, Format format) {
  const auto untimed =
      std::ranges::count_if(summary.cases, [](auto& view) { return !view.figures; });
  if (untimed > 0) warn(fmt::format("left out {} without a time.", count_of(untimed, "case")));
  if (format == Format::bmf) return bmf_json(summary);
  return gbench_file(summary, format == Format::gbench_summary);
}

}  // namespace warpgauge
