#include "testing/simulated_fleet.hpp"

#include "testing/made_up_report.hpp"
#include "testing/recorded_noise.hpp"

namespace warpgauge::testing {

std::vector<Report> simulated_fleet(std::size_t gpus, const std::string& driver, Random& random,
                                    const std::function<double(std::size_t gpu)>& factor) {
  const Recording& recording = cub_recording();
  std::vector<CaseResult> cases;
  for (const NoiseSeries& series : recording) {
    cases.push_back(made_up_case(series.name, std::vector(5, 1.0)));
  }
  std::vector<Report> reports(gpus, replayed_report(cases));
  Random silicon(0);
  for (std::size_t gpu = 0; gpu < gpus; ++gpu) {
    Report& report = reports[gpu];
    report.host = "node" + std::to_string(gpu / 8);
    report.device.uuid = "GPU-" + std::to_string(gpu);
    report.software.driver = driver;
    report.timer = Timer::kernel;
    report.software.moves_scratch = true;
    const double scale = factor(gpu) * (1 + 0.005 * standard_normal(silicon));
    const std::vector<std::size_t> processes =
        shuffled_indices(recording.front().process_us.size(), random);
    for (std::size_t index = 0; index < recording.size(); ++index) {
      for (RoundSamples& round : report.cases[index].rounds) {
        round.samples_us.front() = scale * recording[index].process_us[processes[round.round]];
      }
    }
  }
  return reports;
}

}  // namespace warpgauge::testing
