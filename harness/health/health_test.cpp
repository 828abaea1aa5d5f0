#include "health/health.hpp"

#include <gmock/gmock.h>

#include "base/mapped.hpp"
#include "report/load.hpp"
#include "testing/made_up_report.hpp"
#include "testing/recorded_noise.hpp"
#include "testing/sandbox.hpp"
#include "testing/trial_rate.hpp"

namespace warpgauge::testing {
namespace {

using ::testing::HasSubstr;

// Simulated H100s, eight to a host. Each draws its rounds from the driver preset's real ones. Cards
// differ by a lasting 3%, and hosts by 30% in what a call costs.
std::vector<Report> sound_fleet(std::size_t gpus, Random& random) {
  static const Report real = load_report(source_dir() / "results/drivers/580.json");
  static const Recording recording = recording_of({"drivers/580.json"});
  std::vector<Report> reports;
  double host_factor = 1;
  for (std::size_t gpu = 0; gpu < gpus; ++gpu) {
    Report& report = reports.emplace_back(replay(recording, random, Timer::kernel));
    report.device = real.device;
    report.host = fmt::format("node{}", gpu / 8);
    report.device.uuid = fmt::format("GPU-{}", gpu);
    if (gpu % 8 == 0) host_factor = 1 + 0.3 * random.unit();
    slow_down(report, 1 + 0.03 * random.unit());
    slow_down(report, host_factor, "driver/");
  }
  return reports;
}

FleetHealth judged(const std::vector<Report>& reports, const HealthOptions& options = {}) {
  return judge_health({"", mapped(reports, [](const Report& each) { return &each; })}, options);
}

TEST(HealthRates, ASoundFleetHasNoGpuNamed) {
  for (const std::size_t gpus : {64, 8, 2}) {
    const auto trial = [&](Random& random) {
      const FleetHealth fleet = judged(sound_fleet(gpus, random));
      return fleet.exit_code == ExitCode::fine && fleet.gpus.front().health == Health::ok;
    };
    EXPECT_GE(rate(fmt::format("{} sound GPUs", gpus), trial_count(100, 2000), trial), 0.99);
  }
}

struct Fault {
  void (*plant)(Report&);
  ExitCode code;
  const char* named;
};

TEST(Health, EachFaultOfOneGpuAmong64IsNamed) {
  using enum ExitCode;
  Random random(1);
  const std::vector<Report> sound = sound_fleet(64, random);
  for (const auto& [plant, code, named] : std::vector<Fault>{
           {[](Report& r) { slow_down(r, 1.3); }, regression, "of the speed of its peers"},
           {[](Report& r) { slow_down(r, 1.1, "sum/"); }, regression, "sum/"},
           {[](Report& r) { slow_down(r, 4, "driver/upload-large-pinned"); }, regression,
            "large-pinned +"},
           {[](Report& r) { slow_down(r, 2.2, "driver/download-large"); }, regression,
            "download-large"},
           {[](Report& r) { slow_down(r, 1.6, "add/tuned/f32/n=1024/"); }, regression, "n=1024/"},
           {[](Report& r) {
              slow_down(r, 1.3, "", {1, 3});
            },
            no_verdict, "look about"},
           {[](Report& r) { r.device.power_limit_w = 350; }, regression,
            "350 W, where its peers have 700 W"},
           {[](Report& r) { r.device.ecc = false; }, regression, "ECC is off"},
           {[](Report& r) { r.device.multiprocessors = 120; }, regression, "count is 120"},
           {[](Report& r) { r.conditions = {{.throttle_reasons = {"thermal limit"}}}; }, regression,
            "thermal"},
           {[](Report& r) { r.conditions = {{.other_processes = 1}}; }, fine, "1 other process"},
           {[](Report& r) { r.software.driver = "0.9"; }, fine, "driver is 0.9"},
           {[](Report& r) { r.complete = false; }, no_verdict, "did not finish"},
           {[](Report& r) { slow_down(r, 0, "dot/"); }, no_verdict, "cannot be real"},
           {[](Report& r) { r.cases[0] = made_up_failure("x", Status::wrong_result, ""); }, failure,
            "x (wrong_result)"},
       }) {
    std::vector<Report> reports = sound;
    plant(reports[19]);
    const FleetHealth fleet = judged(reports);
    SCOPED_TRACE(named);
    EXPECT_EQ(fleet.exit_code, code);
    EXPECT_EQ(fleet.gpus[0].uuid, "GPU-19");
    EXPECT_THAT(fleet.gpus[0].checks[0].text, HasSubstr(named));
    EXPECT_EQ(fleet.gpus[1].health, Health::ok);
  }
}

TEST(Health, AHostWithTooFewGpusOrNoneLeavesNoVerdict) {
  Random random(1);
  std::vector<Report> reports = sound_fleet(64, random);
  reports.erase(reports.begin() + 19);
  const FleetHealth fleet = judged(reports, {.expected_hosts = {"node0", "node8"}});
  EXPECT_EQ(fleet.exit_code, ExitCode::no_verdict);
  EXPECT_THAT(mapped(fleet.short_hosts, &ShortHost::host),
              ::testing::ElementsAre("node2", "node8"));
}

TEST(Health, ALoneGpuIsHeldAgainstItsReferenceOrElseItsPeak) {
  const std::vector references{load_report(source_dir() / "results/repeat/first.json")};
  const auto health_at = [](double factor, std::span<const Report> known) {
    Report report = load_report(source_dir() / "results/repeat/second.json");
    slow_down(report, factor);
    return judged({report}, {known}).exit_code;
  };
  EXPECT_EQ(health_at(1.03, references), ExitCode::fine);
  EXPECT_EQ(health_at(1.1, references), ExitCode::regression);
  EXPECT_EQ(health_at(1.1, {}), ExitCode::fine);
  EXPECT_EQ(health_at(1.5, {}), ExitCode::regression);
  EXPECT_EQ(judged({made_up_report({made_up_case("x", {1})})}).exit_code, ExitCode::no_verdict);
}

}  // namespace
}  // namespace warpgauge::testing
