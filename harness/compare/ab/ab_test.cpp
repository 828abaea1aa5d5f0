#include "compare/ab/ab.hpp"

#include <gmock/gmock.h>

#include <algorithm>

#include "report/figures.hpp"
#include "report/load.hpp"
#include "stats/statistics.hpp"
#include "testing/made_up_report.hpp"
#include "testing/recorded_noise.hpp"
#include "testing/sandbox.hpp"
#include "testing/trial_rate.hpp"

namespace warpgauge {
namespace {

using ::testing::HasSubstr;
using testing::rate;

// Each turn takes a simulated second, and is one of the recording's processes.
struct SimulatedAb {
  std::function<double(const CaseId&, const AbTurn&)> new_factor;  // 0 stands for a wrong result
  double budget_seconds = 300;
  bool of_drivers = false;
  std::vector<AbTurn> turns;

  std::map<Arm, Report> reports;
  std::function<double(const CaseId&, const AbTurn&)> host_us{};

  void measure(const AbTurn& turn, Random& random) {
    turns.push_back(turn);
    const std::size_t process =
        random.below(testing::held_out_recording().front().process_us.size());
    for (std::size_t index = 0; index < testing::held_out_recording().size(); ++index) {
      CaseResult& result = reports[turn.arm].cases[index];
      if (!turn.only.empty() && std::ranges::count(turn.only, result.name) == 0) continue;
      const double factor = turn.arm == Arm::next && new_factor ? new_factor(*result.id, turn) : 1;
      result.rounds.push_back(
          {turn.round, {testing::held_out_recording()[index].process_us[process] * factor}});
      if (host_us) result.rounds.back().host_us = host_us(*result.id, turn);
      if (factor == 0) result = testing::made_up_failure(result.name, Status::wrong_result, "");
    }
  }

  AbResult run(Random& random, const CompareOptions& options = {}) {
    Report blank = testing::replayed_report({});
    blank.rounds = 5;
    blank.timer = Timer::kernel;
    for (const testing::NoiseSeries& series : testing::held_out_recording()) {
      blank.cases.push_back(testing::made_up_case(series.name, {}));
    }
    reports = {{Arm::base, blank}, {Arm::next, blank}};
    const auto seconds = [&] { return static_cast<double>(turns.size()); };
    const auto take_turn = [&](const AbTurn& turn) {
      if (seconds() + 1 > budget_seconds) return false;
      measure(turn, random);
      return true;
    };
    return run_ab({.of_drivers = of_drivers,
                   .seed = random.next(),
                   .budget_seconds = budget_seconds,
                   .measure = take_turn,
                   .report = [&](Arm arm) -> const Report& { return reports[arm]; },
                   .elapsed_seconds = seconds},
                  options);
  }
};

auto slower_sum(std::uint64_t size, double factor, std::uint64_t from_round = 0,
                std::uint64_t to_round = 99) {
  return [=](const CaseId& id, const AbTurn& turn) {
    const bool in_time = turn.round >= from_round && turn.round <= to_round;
    return id.op == "sum" && id.variant == "cub" && id.size == size && in_time ? factor : 1;
  };
}

constexpr std::uint64_t large = 1U << 26U;

TEST(AbRates, TheSameBuildPasses) {
  std::size_t processes = 0;
  const auto trial = [&](Random& random) {
    SimulatedAb gate;
    const bool passed = gate.run(random).comparison.exit_code == ExitCode::fine;
    processes += gate.turns.size();
    return passed;
  };
  const int trials = testing::trial_count(150, 1000);
  EXPECT_GE(rate("passed", trials, trial), 0.99);
  fmt::print("processes a trial: {:.1f}\n", static_cast<double>(processes) / trials);
}

TEST(AbRates, ThreePercentAtOneLargeSizeFails) {
  for (const auto& [exponent, least] : {std::pair{26U, 0.98}, {24U, 0.95}}) {
    const std::uint64_t size = 1U << exponent;
    const auto trial = [&](Random& random) {
      return SimulatedAb{slower_sum(size, 1.03)}.run(random).comparison.exit_code ==
             ExitCode::regression;
    };
    EXPECT_GE(rate(fmt::format("failed at 2^{}", exponent), testing::trial_count(100, 1000), trial),
              least);
  }
}

// Each case's recorded host times over their mean. Most hosts have two speeds, 1.5 times apart.
std::vector<double> recorded_host_noise(const std::string& name) {
  std::vector<double> noise;
  const Report report = load_report(testing::source_dir() / "results" / (name + ".json"));
  for (const CaseResult& result : report.cases) {
    const std::vector<double> times_us = host_times_us(result);
    for (const double time_us : times_us) noise.push_back(time_us / mean(times_us));
  }
  return noise;
}

// A call costs what a slow Python launcher does. The slower case is alone, with no peers to tell
// its noise.
void expect_host_rates(const std::vector<double>& noise) {
  const auto gate = [&](Random& random, double more_us) {
    SimulatedAb simulated;
    simulated.host_us = [&](const CaseId& /*id*/, const AbTurn& turn) {
      return 45 * noise[random.below(noise.size())] + (turn.arm == Arm::next ? more_us : 0);
    };
    const auto is_selected = [&](std::string_view name) {
      return more_us == 0 || name == testing::held_out_recording().front().name;
    };
    return simulated.run(random, {.filter = is_selected}).comparison;
  };
  const int trials = testing::trial_count(100, 1000);
  EXPECT_GE(rate("passed", trials,
                 [&](Random& random) { return gate(random, 0).exit_code == ExitCode::fine; }),
            0.99);
  EXPECT_GE(rate("failed", trials,
                 [&](Random& random) {
                   const Comparison comparison = gate(random, 20);
                   return comparison.exit_code == ExitCode::regression &&
                          comparison.findings[0].reason == "on the host, to queue one call";
                 }),
            0.99);
}

// The rule was chosen on the first of these.
TEST(AbRates, TwentyMicrosecondsMoreOnANoisyHostFail) {
  for (const char* report : {"rows-vs-torch", "rowsum", "exact-vs-cub", "tuned-vs-cub"}) {
    fmt::print("{}\n", report);
    expect_host_rates(recorded_host_noise(report));
  }
}

class Ab : public ::testing::Test {
 protected:
  Random random{1};
};

TEST_F(Ab, TheBuildsTakeTurnsAndShareFirstPlace) {
  SimulatedAb gate;
  const AbResult result = gate.run(random);
  for (std::size_t turn = 0; turn < 10; turn += 2)
    EXPECT_NE(gate.turns[turn].arm, gate.turns[turn + 1].arm);
  EXPECT_NE(gate.turns[0].arm, gate.turns[2].arm);
  EXPECT_EQ(result.next.cases.front().rounds.size(), 5U);
  EXPECT_EQ(result.next.cases.front().rounds.back().round, 4U);
  EXPECT_TRUE(result.next.complete);
}

TEST_F(Ab, ASlowdownThatDoesNotRepeatIsNotBlamed) {
  SimulatedAb gate{slower_sum(large, 1.5, 0, 4)};
  EXPECT_EQ(gate.run(random).comparison.exit_code, ExitCode::fine);
  EXPECT_THAT(gate.turns.at(10).only,
              ::testing::Contains(case_name({"sum", "cub", Type::f32, large})));
  EXPECT_LT(gate.turns.at(10).only.size(), 84U);
}

TEST_F(Ab, ASlowdownOfSomeProcessesIsMeasuredUntilItIsShown) {
  for (const auto& [slow, factor] : {std::pair{2U, 1.4}, {1U, 10.0}, {1U, 3.0}, {3U, 1.1}}) {
    SimulatedAb gate{[slow = slow, factor = factor](const CaseId& id, const AbTurn& turn) {
      return slower_sum(large, turn.round % 5 < slow ? factor : 1)(id, turn);
    }};
    EXPECT_EQ(gate.run(random).comparison.exit_code, ExitCode::regression) << slow << " " << factor;
  }
}

TEST_F(Ab, OneOddProcessIsMeasuredAgainAndPasses) {
  SimulatedAb gate{
      [](const CaseId& /*id*/, const AbTurn& turn) { return turn.round == 2 ? 10 : 1; }};
  EXPECT_EQ(gate.run(random).comparison.exit_code, ExitCode::fine);
  EXPECT_GE(gate.turns.size(), 30U);
}

TEST_F(Ab, OnlyDriversHaveEverySuspectSettled) {
  const auto plain_and_slight = [](const CaseId& id, const AbTurn& turn) {
    const double slight = turn.round == 5 || turn.round == 6 ? 1 : 1.05;
    return slower_sum(large, 1.5)(id, turn) * slower_sum(1U << 24U, slight)(id, turn);
  };
  for (const bool of_drivers : {false, true}) {
    SimulatedAb gate{.new_factor = plain_and_slight, .of_drivers = of_drivers};
    const std::vector<CaseComparison> cases = gate.run(random).comparison.cases;
    EXPECT_EQ(std::ranges::count(cases, Verdict::slower, &CaseComparison::verdict),
              of_drivers ? 2 : 1);
  }
}

TEST_F(Ab, AWrongResultEndsItAtOnce) {
  SimulatedAb gate{slower_sum(large, 0, 1)};
  EXPECT_EQ(gate.run(random).comparison.exit_code, ExitCode::failure);
  EXPECT_EQ(gate.turns.size(), 4U);
}

TEST_F(Ab, AWrongResultInTheFreshRoundsCounts) {
  SimulatedAb gate{[](const CaseId& id, const AbTurn& turn) {
    return slower_sum(large, turn.round < 5 ? 1.5 : 0)(id, turn);
  }};
  EXPECT_EQ(gate.run(random).comparison.exit_code, ExitCode::failure);
}

TEST_F(Ab, TheBudgetNeverTurnsASlowdownIntoAPass) {
  for (const double budget : {1, 3, 7, 12, 15}) {
    SimulatedAb gate{slower_sum(large, 1.5), budget};
    const Comparison comparison = gate.run(random).comparison;
    EXPECT_EQ(comparison.exit_code, ExitCode::no_verdict) << budget;
    EXPECT_THAT(comparison.obstacles.at(Cause::out_of_time), HasSubstr("time budget"));
    EXPECT_LE(static_cast<double>(gate.turns.size()), budget);
  }
}

TEST_F(Ab, AMutedSlowdownIsShownAndNotMeasuredAgain) {
  SimulatedAb gate{slower_sum(large, 1.5)};
  const Policy policy{.mutes = {{".", name_filter("."), "known", "2999-01-01"}}};
  const Comparison comparison = gate.run(random, {policy}).comparison;
  EXPECT_EQ(comparison.exit_code, ExitCode::fine);
  EXPECT_EQ(comparison.muted_cases, 1U);
  EXPECT_EQ(gate.turns.size(), 10U);
}

}  // namespace
}  // namespace warpgauge
