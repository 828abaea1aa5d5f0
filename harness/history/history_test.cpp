#include <gmock/gmock.h>

#include <cmath>
#include <set>

#include "base/random.hpp"
#include "testing/made_up_history.hpp"
#include "testing/made_up_report.hpp"

namespace warpgauge {
namespace {

using ::testing::Contains;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::SizeIs;

class HistoryOfTwoCases : public ::testing::Test {
 protected:
  // Both times are within 0.2% of those asked for.
  Report report(double first_us = 100, double second_us = 100) {
    const auto noisy = [&](double time_us) { return time_us * (0.998 + 0.004 * random_.unit()); };
    return testing::made_up_report({testing::made_up_case("first", {noisy(first_us)}),
                                    testing::made_up_case("second", {noisy(second_us)})});
  }

  void add_runs(int count, double first_us = 100, double second_us = 100) {
    for (int run = 0; run < count; ++run) history.add(report(first_us, second_us));
  }

  ExitCode check(double first_us, double second_us = 100) {
    return history.check(report(first_us, second_us)).exit_code;
  }

  testing::MadeUpHistory history;

 private:
  Random random_{1};
};

using HistoryCheck = HistoryOfTwoCases;
using HistoryTrends = HistoryOfTwoCases;

TEST_F(HistoryCheck, TooLittleHistoryGivesNoVerdictButOnAGrossSlowdown) {
  EXPECT_EQ(check(100), ExitCode::no_verdict);
  for (int runs = 1; runs < 5; ++runs) {
    add_runs(1);
    EXPECT_EQ(check(104), ExitCode::no_verdict);
    EXPECT_EQ(check(200), ExitCode::regression);
  }
  EXPECT_THAT(history.check(report()).obstacles.at(Cause::short_history),
              HasSubstr("4 other runs on Simulated GPU"));
  add_runs(1);
  EXPECT_EQ(check(100), ExitCode::fine);
}

TEST_F(HistoryCheck, JudgesByTheSpreadBetweenRuns) {
  for (int run = 0; run < 20; ++run) add_runs(1, 100, run % 3 == 0 ? 106 : 97);
  const Comparison comparison = history.check(report(104, 106));
  EXPECT_EQ(comparison.cases.at(0).verdict, Verdict::slower);
  EXPECT_NEAR(comparison.cases.at(0).change->ratio, 1.04, 0.004);
  EXPECT_EQ(comparison.cases.at(1).verdict, Verdict::undecided);
  EXPECT_EQ(check(101.5), ExitCode::fine);
  EXPECT_EQ(history.check(report(104), {.policy = {.threshold = 0.1}}).exit_code, ExitCode::fine);
}

TEST_F(HistoryCheck, OtherModelsAreNoEvidence) {
  add_runs(10);
  Report other = report(300);
  other.device.name = "Another GPU";
  EXPECT_EQ(history.check(other).exit_code, ExitCode::no_verdict);
}

TEST_F(HistoryCheck, OneBadRunHidesNothing) {
  add_runs(10);
  add_runs(1, 300);
  add_runs(2);
  EXPECT_EQ(check(104), ExitCode::regression);
}

TEST_F(HistoryCheck, ExcludedRunsAreNoEvidence) {
  add_runs(5);
  add_runs(6, 80);
  EXPECT_EQ(check(100), ExitCode::regression);
  for (std::size_t run = 5; run < 11; ++run) history.note(NoteKind::exclude, run);
  EXPECT_EQ(check(100), ExitCode::fine);
}

TEST_F(HistoryCheck, AnAcceptedStepIsTheNewNormalForItsCasesAndMovesThePin) {
  add_runs(15);
  history.note(NoteKind::pin, 0);
  add_runs(1, 110, 110);
  history.note(NoteKind::accept, 15, "^first$");
  EXPECT_EQ(check(110, 100), ExitCode::fine);
  EXPECT_EQ(check(115, 100), ExitCode::regression);
  EXPECT_EQ(check(110, 110), ExitCode::regression);
}

TEST_F(HistoryCheck, AReportInTheHistoryIsNoEvidenceForItself) {
  add_runs(10);
  const Report slow = report(110);
  history.runs.push_back(stored_run(slow));
  EXPECT_EQ(history.check(slow).exit_code, ExitCode::regression);
  history.note(NoteKind::accept, 10);
  EXPECT_EQ(history.check(slow).exit_code, ExitCode::fine);
}

TEST_F(HistoryCheck, LosingARecentSpeedUpIsARegression) {
  add_runs(20);
  add_runs(3, 80);
  EXPECT_EQ(check(80), ExitCode::fine);
  EXPECT_EQ(check(100), ExitCode::regression);
}

TEST_F(HistoryCheck, AnOldLevelIsRememberedUntilItIsAccepted) {
  add_runs(5);
  add_runs(300, 105);
  EXPECT_THAT(history.check(report(105)).cases.at(0).reason, HasSubstr("runs up to c4"));
  EXPECT_EQ(check(100), ExitCode::fine);
  history.note(NoteKind::accept, 5);
  EXPECT_EQ(check(105), ExitCode::fine);
}

TEST_F(HistoryCheck, APinMakesOneRunALevel) {
  add_runs(5);
  add_runs(1, 80);
  add_runs(5);
  EXPECT_EQ(check(100), ExitCode::fine);
  history.note(NoteKind::pin, 5);
  EXPECT_THAT(history.check(report()).cases.at(0).reason, HasSubstr("pinned run"));
}

TEST_F(HistoryCheck, PruningForgetsNeitherABetterLevelNorALostCase) {
  add_runs(8);
  for (int run = 0; run < 30; ++run) {
    Report changed = report(110);
    changed.cases.pop_back();
    history.add(changed);
  }
  std::set<std::string> pruned;
  for (const StoredRun* run : prunable_runs(history, {.newest = 10})) pruned.insert(run->id);
  EXPECT_THAT(pruned, SizeIs(23));
  std::erase_if(history.runs, [&](const StoredRun& run) { return pruned.contains(run.id); });
  EXPECT_EQ(check(110), ExitCode::regression);
  EXPECT_EQ(check(100, 110), ExitCode::regression);
}

TEST_F(HistoryCheck, BrokenAndMissingCasesFailAsInAComparison) {
  add_runs(6);
  Report changed = report();
  changed.cases.back() = testing::made_up_failure("second", Status::wrong_result, "got 1");
  EXPECT_EQ(history.check(changed).exit_code, ExitCode::failure);
  changed.cases.pop_back();
  EXPECT_EQ(history.check(changed).exit_code, ExitCode::no_verdict);

  history.add(changed);
  EXPECT_EQ(history.check(changed).exit_code, ExitCode::no_verdict);
  EXPECT_EQ(history.check(changed, {.allow_missing = true}).exit_code, ExitCode::fine);
  EXPECT_EQ(check(100, 200), ExitCode::regression);
  history.note(NoteKind::accept, 6);
  EXPECT_EQ(history.check(changed).exit_code, ExitCode::fine);
}

TEST_F(HistoryCheck, ACaseThatStoppedWorkingFailsUntilItWorksOrIsAccepted) {
  for (const auto& [source, status] : {std::pair{Source::warpgauge, Status::unsupported},
                                       {Source::nvbench, Status::launch_error}}) {
    history = {};
    const auto refused = [&, source = source, status = status] {
      Report changed = report();
      changed.source = source;
      changed.cases.back() = testing::made_up_failure("second", status, "no");
      return changed;
    };
    add_runs(6);
    for (int run = 0; run < 70; ++run) history.add(refused());
    EXPECT_EQ(history.check(refused()).exit_code, ExitCode::failure);
    EXPECT_EQ(find_trends(history, {}, name_filter("")).series.at(0).failing.at(0).since, 6);
    history.note(NoteKind::accept, 6);
    EXPECT_EQ(history.check(refused()).exit_code, ExitCode::fine);
    EXPECT_THAT(find_trends(history, {}, name_filter("")).series.at(0).failing, IsEmpty());
  }
}

TEST_F(HistoryCheck, OneOddRunDoesNotBlindAShortHistory) {
  for (const double odd_us : {30, 140, 400}) {
    for (int place = 0; place < 5; ++place) {
      history = {};
      for (int run = 0; run < 5; ++run) add_runs(1, run == place ? odd_us : 100);
      SCOPED_TRACE(::testing::Message() << odd_us << " at " << place);
      EXPECT_EQ(check(200), ExitCode::regression);
      EXPECT_EQ(check(100), ExitCode::fine);
      add_runs(2, 200);
      if (place < 4) {
        EXPECT_THAT(history.events(),
                    Contains(::testing::AllOf(::testing::Field(&TrendEvent::kind, EventKind::step),
                                              ::testing::Field(&TrendEvent::run, 5))));
      }
    }
  }
}

TEST_F(HistoryCheck, RunsOfAnotherTimerServeUntilThereAreEnoughOfItsOwn) {
  const auto traced = [&](double time_us) {
    Report changed = report(time_us, 95);
    changed.timer = Timer::kernel;
    return changed;
  };
  add_runs(8);
  for (int run = 0; run < 5; ++run) {
    EXPECT_EQ(history.check(traced(95)).verdict, Verdict::undecided);
    EXPECT_EQ(history.check(traced(100)).exit_code, ExitCode::fine);
    EXPECT_EQ(history.check(traced(114)).exit_code, ExitCode::regression);
    history.add(traced(95));
  }
  EXPECT_EQ(history.check(traced(103)).exit_code, ExitCode::regression);
  for (const SeriesTrends& series : find_trends(history, {}, name_filter("")).series)
    EXPECT_THAT(series.events, IsEmpty());
}

TEST_F(HistoryTrends, CasesThatStepTogetherAreOneEvent) {
  add_runs(12);
  EXPECT_THAT(history.events(), IsEmpty());
  add_runs(9, 110, 105);
  add_runs(300, 110, 90);
  history.note(NoteKind::accept, 12);
  const std::vector<TrendEvent> events = history.events();
  ASSERT_THAT(events, SizeIs(2));
  EXPECT_EQ(events[0].run, 21);
  EXPECT_NEAR(events[0].ratio, 90.0 / 105, 0.002);
  EXPECT_EQ(events[0].accepted, nullptr);
  EXPECT_EQ(events[1].run, 12);
  EXPECT_THAT(events[1].shifts, SizeIs(2));
  EXPECT_NE(events[1].accepted, nullptr);
}

TEST_F(HistoryTrends, ASpikeIsAnOddRunUntilItIsExcluded) {
  add_runs(10);
  add_runs(1, 150);
  add_runs(10);
  EXPECT_THAT(history.events(),
              ElementsAre(::testing::AllOf(::testing::Field(&TrendEvent::kind, EventKind::odd_run),
                                           ::testing::Field(&TrendEvent::run, 10))));
  history.note(NoteKind::exclude, 10);
  EXPECT_THAT(history.events(), IsEmpty());
}

TEST_F(HistoryTrends, ADriftIsToldAsOneAndBlamesNoCommit) {
  for (int run = 0; run < 60; ++run) add_runs(1, 100 * std::pow(1.003, run));
  const std::vector<TrendEvent> events = history.events();
  ASSERT_THAT(events, SizeIs(1));
  EXPECT_EQ(events[0].kind, EventKind::drift);
  EXPECT_GT(events[0].ratio, 1.14);
}

TEST_F(HistoryTrends, AStepBelowTheThresholdIsNone) {
  add_runs(30);
  add_runs(30, 101.5);
  EXPECT_THAT(history.events(), IsEmpty());
}

}  // namespace
}  // namespace warpgauge
