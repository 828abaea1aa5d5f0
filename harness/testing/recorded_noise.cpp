#include "testing/recorded_noise.hpp"

#include <cmath>
#include <numbers>
#include <numeric>
#include <sstream>

#include "base/files.hpp"
#include "base/mapped.hpp"
#include "base/text.hpp"
#include "plan/case_id.hpp"
#include "report/figures.hpp"
#include "report/load.hpp"
#include "testing/made_up_report.hpp"
#include "testing/sandbox.hpp"

namespace warpgauge::testing {
namespace {

Recording parse_recording(const std::string& text) {
  Recording recording;
  for (const std::string& line : split(text, '\n')) {
    if (line.empty() || line.front() == '#') continue;
    std::istringstream words(line);
    NoiseSeries& series = recording.emplace_back();
    words >> series.name;
    const CaseId id = parse_case_name(series.name).value();
    series.op = id.op;
    series.size = id.size;
    for (double time_us = 0; words >> time_us;) series.process_us.push_back(time_us);
  }
  return recording;
}

}  // namespace

const Recording& held_out_recording() {
  static const Recording recording = kernel_timer_recording("quick-2");
  return recording;
}

const Recording& cub_recording() {
  static const Recording recording = [] {
    Recording all = held_out_recording();
    std::erase_if(all, [](const NoiseSeries& series) {
      return series.name.find("/cub/") == std::string::npos;
    });
    return all;
  }();
  return recording;
}

const Recording& event_timer_recording() {
  static const Recording recording =
      parse_recording(read_file(source_dir() / "harness/testing/data/h200-quick-medians.txt"));
  return recording;
}

Recording kernel_timer_recording(const std::string& name) {
  return parse_recording(
      read_file(source_dir() / ("harness/testing/data/kernel-timer-" + name + ".txt")));
}

Recording recording_of(const std::vector<std::string>& files) {
  Recording recording;
  for (const std::string& file : files) {
    const Report report = load_report(source_dir() / "results" / file);
    recording.resize(report.cases.size());
    for (std::size_t at = 0; at < recording.size(); ++at) {
      const CaseResult& result = report.cases[at];
      recording[at].name = result.name;
      recording[at].size = result.id.value_or(CaseId{}).size;
      std::ranges::copy(observations_us(result, report.device, run_figures(report)),
                        std::back_inserter(recording[at].process_us));
    }
  }
  return recording;
}

Report replay(const Recording& recording, std::span<const std::size_t> processes, Timer timer) {
  Report report = replayed_report(mapped(recording, [&](const NoiseSeries& series) {
    return made_up_case(series.name,
                        mapped(processes, [&](std::size_t at) { return series.process_us[at]; }));
  }));
  report.timer = timer;
  return report;
}

Report replay(const Recording& recording, Random& random, Timer timer, std::size_t rounds) {
  const auto order = shuffled_indices(recording[0].process_us.size(), random);
  return replay(recording, std::span(order).first(rounds), timer);
}

std::pair<Report, Report> replay_pair(const Recording& recording, Random& random, Timer timer) {
  const auto order = shuffled_indices(recording[0].process_us.size(), random);
  return {replay(recording, std::span(order).first(5), timer),
          replay(recording, std::span(order).subspan(5, 5), timer)};
}

std::vector<std::size_t> shuffled_indices(std::size_t count, Random& random) {
  std::vector<std::size_t> indices(count);
  std::iota(indices.begin(), indices.end(), 0);
  random.shuffle(indices);
  return indices;
}

double standard_normal(Random& random) {
  const double radius = std::sqrt(-2 * std::log(1 - random.unit()));
  return radius * std::cos(2 * std::numbers::pi * random.unit());
}

}  // namespace warpgauge::testing
