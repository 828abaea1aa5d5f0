// How often the history's verdicts are right, on seeded histories of recorded noise. Each test
// prints its figures; WARPGAUGE_LONG_TESTS=1 gives those of docs/history.md.
#include <fmt/format.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>

#include "testing/made_up_history.hpp"
#include "testing/made_up_report.hpp"
#include "testing/recorded_noise.hpp"
#include "testing/trial_rate.hpp"

namespace warpgauge {
namespace {

constexpr std::uint64_t large = 1U << 24U;

int trials() { return testing::trial_count(100, 1000); }

// One seeded history, in which one large case can be slowed.
class Trial {
 public:
  Trial(std::uint64_t seed, std::size_t rounds) : random_(seed), rounds_(rounds) {
    do {
      slowed_ = &recording().at(random_.below(recording().size()));
    } while (slowed_->size < large);
  }

  // Each run draws its rounds from the recorded processes.
  Report report(double factor = 1) {
    const auto processes = testing::shuffled_indices(slowed_->process_us.size(), random_);
    std::vector<CaseResult> cases;
    for (const testing::NoiseSeries& series : recording()) {
      std::vector<double> times_us;
      for (std::size_t round = 0; round < rounds_; ++round) {
        times_us.push_back(series.process_us[processes[round]] * (&series == slowed_ ? factor : 1));
      }
      cases.push_back(testing::made_up_case(name_of_case(series), times_us));
    }
    Report replayed = testing::replayed_report(cases);
    replayed.timer = Timer::kernel;
    return replayed;
  }

  void add_runs(int count, double factor = 1) {
    for (int run = 0; run < count; ++run) history.add(report(factor));
  }

  [[nodiscard]] std::string slowed_case() const { return name_of_case(*slowed_); }

  testing::MadeUpHistory history;

 private:
  static const testing::Recording& recording() { return testing::cub_recording(); }

  static std::string name_of_case(const testing::NoiseSeries& series) {
    return case_name({series.op, "cub", Type::f32, series.size});
  }

  Random random_;
  std::size_t rounds_;
  const testing::NoiseSeries* slowed_ = nullptr;
};

// The parameter is the number of rounds in a run: an imported file has one.
class HistoryRates : public ::testing::TestWithParam<std::size_t> {
 protected:
  static double share(const char* what, int count, int total) {
    fmt::print("{} of {}: {}, with runs of {} process(es)\n", count, total, what, GetParam());
    return static_cast<double>(count) / total;
  }
};

TEST_P(HistoryRates, AtMostOneCheckInAHundredRaisesAFalseAlarm) {
  int alarms = 0;
  int checks = 0;
  for (int seed = 0; seed < trials(); ++seed) {
    Trial trial(seed, GetParam());
    trial.add_runs(5);
    if (seed % 2 == 0) trial.history.note(NoteKind::pin, 0);
    for (const int more_runs : {0, 3, 7, 15, 30}) {
      trial.add_runs(more_runs);
      alarms += trial.history.check(trial.report()).exit_code == ExitCode::fine ? 0 : 1;
      ++checks;
    }
  }
  EXPECT_LE(share("false alarms", alarms, checks), 0.01);
}

TEST_P(HistoryRates, AFivePercentStepIsPlacedWithinOneRun) {
  int called = 0;
  int placed = 0;
  int strays = 0;
  for (int seed = 0; seed < trials(); ++seed) {
    Trial trial(seed, GetParam());
    trial.add_runs(20 + seed % 10);
    const std::size_t first = trial.history.runs.size();
    called += trial.history.check(trial.report(1.05)).exit_code == ExitCode::regression ? 1 : 0;
    trial.add_runs(10, 1.05);
    bool found = false;
    bool stray = false;
    for (const TrendEvent& event : trial.history.events()) {
      const bool right = event.kind == EventKind::step && event.run + 1 >= first &&
                         event.run <= first + 1 && event.shifts.at(0).name == trial.slowed_case();
      found = found || right;
      stray = stray || (!right && event.kind != EventKind::odd_run);
    }
    placed += found ? 1 : 0;
    strays += stray ? 1 : 0;
  }
  EXPECT_GE(share("5% steps placed within one run", placed, trials()), 0.98);
  EXPECT_LE(share("histories with a step that is not there", strays, trials()), 0.02);
  EXPECT_GE(share("5% steps called by the first check", called, trials()), 0.9);
}

TEST_P(HistoryRates, SlowDriftIsCaughtBeforeTenPercent) {
  for (const bool pinned : {true, false}) {
    int caught = 0;
    double worst = 1;
    for (int seed = 0; seed < trials() / 5; ++seed) {
      Trial trial(seed, GetParam());
      trial.add_runs(10);
      if (pinned) trial.history.note(NoteKind::pin, 9);
      for (int run = 1; std::pow(1.003, run) < 1.1; ++run) {
        const Report report = trial.report(std::pow(1.003, run));
        const std::vector<CaseComparison> cases = trial.history.check(report).cases;
        if (std::ranges::find(cases, trial.slowed_case(), &CaseComparison::name)->verdict ==
            Verdict::slower) {
          worst = std::max(worst, std::pow(1.003, run));
          ++caught;
          break;
        }
        trial.history.add(report);
      }
    }
    const double rate =
        share(pinned ? "drifts caught with a pin" : "drifts caught without", caught, trials() / 5);
    fmt::print("the last of them at {:.1f}%\n", 100 * (worst - 1));
    EXPECT_GE(rate, 1.0);
  }
}

INSTANTIATE_TEST_SUITE_P(Rounds, HistoryRates, ::testing::Values(1, 5));

}  // namespace
}  // namespace warpgauge
