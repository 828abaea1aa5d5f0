// What the command makes of faulty kernels, on the CPU device.
#include "faults/faulty_run.hpp"

namespace warpgauge::testing {
namespace {

using ::testing::HasSubstr;
using ::testing::Not;

struct Fault {
  const char* op;
  const char* variant;
  const char* status;
  const char* reason;
  int exit_code = 3;
  const char* timeout = "30";
};

std::ostream& operator<<(std::ostream& out, const Fault& fault) { return out << fault.variant; }

class OneFault : public ::testing::TestWithParam<Fault> {};

TEST_P(OneFault, CostsOneCase) {
  const Fault& fault = GetParam();
  FaultyRun{"cpu"}.expect_one_lost(fault.op, fault.variant, fault.status, fault.reason,
                                   fault.exit_code, fault.timeout);
}

INSTANTIATE_TEST_SUITE_P(
    Cpu, OneFault,
    ::testing::Values(Fault{"sum", "foreign_length", "crashed", "SIGSEGV"},
                      Fault{"add", "never_runs", "wrong_result", "The output was never written"},
                      Fault{"dot3", "out_of_bounds", "wrong_result", "expected"},
                      Fault{"add", "unallocated_length", "crashed", "SIGSEGV"},
                      Fault{"sum", "aborts", "crashed", "SIGABRT"},
                      Fault{"sum", "is_killed", "crashed", "SIGKILL"},
                      Fault{"sum", "exits", "crashed", "exited with code 0"},
                      Fault{"sum", "throws", "launch_error", "luck"},
                      Fault{"sum", "endless", "timeout", "No result in 1.5 s", 3, "1.5"},
                      Fault{"sum", "garbles", "crashed", "garbled message"},
                      Fault{"sum", "speaks_out_of_turn", "crashed", "garbled message"},
                      Fault{"sum", "greedy", "out_of_memory", "needs 1 PiB", 0}));

TEST(Faults, WhatAKernelPrintsStaysOutOfTheResults) {
  FaultyRun faulty{"cpu"};
  faulty.expect_one_lost("sum", "prints", "ok", "", 0);
  EXPECT_THAT(faulty.outcome.err, HasSubstr("a kernel's own words"));
  EXPECT_THAT(faulty.outcome.out, Not(HasSubstr("a kernel's own words")));
}

TEST(Faults, AHelperThatOutlivesItsWorkerIsNoHang) {
  FaultyRun faulty{"cpu"};
  faulty.run({{"--variants", "leaves_a_helper"}, {"--rounds", "2"}});
  EXPECT_EQ(faulty.outcome.exit_code, 0);
  EXPECT_LT(faulty.report.wall_seconds, 50) << "it waited out the worker's time limit";
}

TEST(Faults, AKernelsMessageCannotDriveTheTerminal) {
  FaultyRun faulty{"cpu"};
  faulty.run({{"--variants", "throws"}});
  EXPECT_THAT(faulty.outcome.out, HasSubstr("no \\x1b[31mluck"));
}

TEST(Faults, AFailureInALaterRoundVoidsTheEarlierTimes) {
  FaultyRun faulty{"cpu"};
  faulty.run({{"--variants", "wrong_in_a_later_round,tuned"}, {"--rounds", "3"}});
  EXPECT_EQ(faulty.outcome.exit_code, 3);
  faulty.expect_status("wrong_in_a_later_round", "wrong_result");
  EXPECT_TRUE(faulty.of("wrong_in_a_later_round").at(0).rounds.empty());
  EXPECT_EQ(faulty.of("tuned").at(0).rounds.size(), 3U);
}

TEST(Faults, ABrokenPromiseOfTheSameBitsIsAWrongResult) {
  for (const std::string between : {"launch", "process"}) {
    FaultyRun faulty{"cpu"};
    faulty.run({{"--variants", "varies_by_" + between},
                {"--types", "f32"},
                {"--rounds", "2"},
                {"--sample-ms", "1"}});
    EXPECT_EQ(faulty.outcome.exit_code, 3);
    EXPECT_THAT(faulty.report.cases.at(0).reason, HasSubstr("same input in another " + between));
  }
}

TEST(Faults, ADeviceThatStaysUnusableLeavesTheRestNotRun) {
  FaultyRun faulty{"cpu"};
  faulty.run({{"--variants", "breaks_the_device,tree"}, {"--sizes", "1..64"}, {"--rounds", "5"}});
  EXPECT_EQ(faulty.outcome.exit_code, 3);
  EXPECT_FALSE(faulty.report.complete);
  const std::vector<CaseResult> breakers = faulty.of("breaks_the_device");
  EXPECT_EQ(std::ranges::count(breakers, Status::crashed, &CaseResult::status), 1);
  ASSERT_EQ(std::ranges::count(breakers, Status::not_run, &CaseResult::status), 6);
  EXPECT_THAT(std::ranges::find(breakers, Status::not_run, &CaseResult::status)->reason,
              HasSubstr("exited with code 9"));
}

TEST(Faults, EdgeCasesNameWhatAKernelCannotTake) {
  FaultyRun faulty{"cpu"};
  faulty.run({{"--variants", "picky,modest"}});
  EXPECT_EQ(faulty.outcome.exit_code, 0);
  std::vector<std::string> words = faulty.command({{"--variants", "picky,modest"}});
  words.emplace_back("--edge-cases");
  EXPECT_EQ(faulty.box.warpgauge(words).exit_code, 3);
  faulty.report = load_report(faulty.box.path("report.json"));
  faulty.expect_status("picky", "wrong_result", "Cannot take a size of 2");
  faulty.expect_status("picky", "wrong_result", "Cannot take unaligned pointers");
  faulty.expect_status("modest", "ok");
}

TEST(Faults, NothingButRefusalsIsNoVerdict) {
  FaultyRun faulty{"cpu"};
  faulty.run({{"--variants", "greedy"}});
  EXPECT_EQ(faulty.outcome.exit_code, 4);
}

}  // namespace
}  // namespace warpgauge::testing
