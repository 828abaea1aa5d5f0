// How often a whole comparison errs under the kernel timer, on recordings that played no part in
// choosing its constants. Each test prints the rates that it finds.
#include <gtest/gtest.h>

#include "testing/compared.hpp"
#include "testing/made_up_history.hpp"
#include "testing/recorded_noise.hpp"
#include "testing/trial_rate.hpp"

namespace warpgauge {
namespace {

using testing::NoiseSeries;
using NewTime = std::function<double(const NoiseSeries&, double time_us)>;

class KernelTimerRates : public ::testing::TestWithParam<const char*> {
 protected:
  // Five of the recording's processes against five others.
  [[nodiscard]] Comparison divided(Random& random, const NewTime& change) const {
    auto [base, next] = testing::replay_pair(recording, random, Timer::kernel);
    for (std::size_t at = 0; at < recording.size(); ++at) {
      for (RoundSamples& round : next.cases[at].rounds)
        round.samples_us[0] = change(recording[at], round.samples_us[0]);
    }
    return testing::compared(base, next);
  }

  [[nodiscard]] double rate(const std::string& what,
                            const std::function<bool(Random&)>& trial) const {
    const int trials = recording.size() > 100 ? testing::trial_count(250, 2000)
                                              : testing::trial_count(2000, 10'000);
    return testing::rate(fmt::format("{}, {}", GetParam(), what), trials, trial);
  }

  [[nodiscard]] bool finds_one_case(Random& random, std::uint64_t least_size, double factor) const {
    std::size_t index = random.below(recording.size());
    while (recording[index].size < least_size) index = random.below(recording.size());
    const auto slow = [&](const NoiseSeries& series, double us) {
      return &series == &recording[index] ? factor * us : us;
    };
    return divided(random, slow).cases[index].verdict == Verdict::slower;
  }

  const testing::Recording recording = testing::kernel_timer_recording(GetParam());
};

TEST_P(KernelTimerRates, AlarmsAreRare) {
  const auto same = [](const NoiseSeries& /*series*/, double us) { return us; };
  EXPECT_LE(rate("alarms",
                 [&](Random& random) { return divided(random, same).exit_code != ExitCode::fine; }),
            0.005);
}

TEST_P(KernelTimerRates, AKernelThreePercentSlowerIsFound) {
  const auto trial = [&](Random& random) {
    const std::string& name = recording[random.below(recording.size())].name;
    const std::string kernel = name.substr(0, name.find('/', name.find('/') + 1));
    const auto slow = [&](const NoiseSeries& series, double us) {
      return series.name.starts_with(kernel + "/") ? 1.03 * us : us;
    };
    return std::ranges::any_of(divided(random, slow).findings, [&](const Finding& finding) {
      return finding.kernel == kernel && finding.verdict == Verdict::slower;
    });
  };
  EXPECT_GE(rate("3% in a kernel", trial), 0.99);
}

TEST_P(KernelTimerRates, OneSlowCaseIsFound) {
  EXPECT_GE(rate("3% in a large case",
                 [&](Random& random) { return finds_one_case(random, 1U << 24U, 1.03); }),
            0.95);
  EXPECT_GE(rate("10% in any case", [&](Random& random) { return finds_one_case(random, 0, 1.1); }),
            0.95);
}

INSTANTIATE_TEST_SUITE_P(HeldOut, KernelTimerRates,
                         ::testing::Values("quick-2", "quick-3", "default-2"));

Report with_more(Report report, double cost_us) {
  for (CaseResult& result : report.cases) {
    for (RoundSamples& round : result.rounds) round.samples_us[0] += cost_us;
  }
  return report;
}

TEST(EventTimer, ACostThatAllCasesShareIsOneFindingAndNoiseIsNone) {
  const auto with_cost = [&](Random& random, double cost_us) {
    const auto [base, next] =
        testing::replay_pair(testing::event_timer_recording(), random, Timer::events);
    return testing::compared(base, with_more(next, cost_us));
  };
  const auto one_finding = [&](Random& random) {
    const Comparison comparison = with_cost(random, 0.5);
    return comparison.exit_code == ExitCode::regression && comparison.findings.size() == 1;
  };
  const auto alarm = [&](Random& random) {
    return with_cost(random, 0).exit_code != ExitCode::fine;
  };
  EXPECT_GE(testing::rate("0.5 us, as one finding", 20, one_finding), 0.95);
  EXPECT_LE(testing::rate("alarms", 1000, alarm), 0.01);
}

TEST(EventTimer, ACostThatAllCasesShareFailsAHistory) {
  const auto run = [&](Random& random, double cost_us) {
    return with_more(testing::replay(testing::event_timer_recording(), random, Timer::events),
                     cost_us);
  };
  const auto found = [&](Random& random) {
    testing::MadeUpHistory history;
    while (history.runs.size() < 8) history.add(run(random, 0));
    return history.check(run(random, 0.5)).exit_code == ExitCode::regression;
  };
  EXPECT_GE(testing::rate("0.5 us in a history", 5, found), 0.95);
}

}  // namespace
}  // namespace warpgauge
