// What the command makes of faulty CUDA kernels, and of environments that disturb timing.
#include "faulty_run.hpp"
#include "learners.hpp"
#include "operations_run.hpp"
#include "report/figures.hpp"
#include "testing/gpu.hpp"

namespace warpgauge::testing {
namespace {

using ::testing::HasSubstr;

class GpuFaults : public GpuTest {
 protected:
  static int attribute(cudaDeviceAttr which) {
    int value = 0;
    cudaDeviceGetAttribute(&value, which, 0);
    return value;
  }

  FaultyRun faulty{"0"};
};

TEST_F(GpuFaults, ALengthInHostMemoryIsAnIllegalAddress) {
  if (attribute(cudaDevAttrPageableMemoryAccess) != 0)
    GTEST_SKIP() << "this GPU can read host memory";
  faulty.expect_one_lost("sum", "foreign_length", "crashed", "cudaErrorIllegalAddress");
}

TEST_F(GpuFaults, AKernelThatNeverRunsLeavesItsOutputUnwritten) {
  faulty.expect_one_lost("add", "never_runs", "wrong_result", "The output was never written");
}

TEST_F(GpuFaults, ADotThatReadsOutOfBoundsIsWrong) {
  faulty.expect_one_lost("dot3", "out_of_bounds", "wrong_result", "expected");
}

TEST_F(GpuFaults, ResettingTheDeviceCostsOneCase) {
  faulty.expect_one_lost("dot3", "resets_the_device", "crashed", "");
}

TEST_F(GpuFaults, AKernelForAnotherArchitectureIsNamedAsThat) {
  if (attribute(cudaDevAttrComputeCapabilityMajor) == 7) GTEST_SKIP() << "it is built for this GPU";
  faulty.expect_one_lost("sum", "other_architecture", "unsupported",
                         "built for another architecture only", 0);
}

TEST_F(GpuFaults, ALengthThatWasNeverAllocatedGetsNoTime) {
  faulty.expect_one_lost("add", "unallocated_length", "crashed", "cudaErrorIllegalAddress");
}

TEST_F(GpuFaults, ADeviceAssertCostsOneCase) {
  faulty.expect_one_lost("sum", "asserts", "crashed", "cudaErrorAssert");
}

TEST_F(GpuFaults, AnEndlessKernelTimesOut) {
  faulty.expect_one_lost("sum", "endless", "timeout", "", 3, "1.5");
}

TEST_F(GpuFaults, RunningOutOfMemoryIsNoFailure) {
  faulty.expect_one_lost("sum", "greedy", "out_of_memory", "needs 1 PiB", 0);
}

TEST_F(GpuFaults, ALaunchOutsideThePlanIsALaunchError) {
  faulty.expect_one_lost("add", "undeclared_shape", "launch_error", "CUDA refused a launch");
}

TEST_F(GpuFaults, EveryPassIsCheckedBeforeAnyRuns) {
  faulty.expect_one_lost("sum", "illegal_second_pass", "unsupported",
                         "Pass 2 of 2: 1048576 bytes of dynamic shared memory", 0);
}

TEST_F(GpuFaults, TooManyRegistersAreRefusedBeforeLaunch) {
  faulty.run({{"--variants", "many_registers"}, {"--blocks", "256,512"}});
  const std::vector<CaseResult> results = faulty.of("many_registers");
  ASSERT_EQ(results.size(), 2U);
  EXPECT_EQ(name_of(results[0].status), "ok") << results[0].reason;
  EXPECT_EQ(name_of(results[1].status), "unsupported");
  EXPECT_THAT(results[1].reason, HasSubstr("512 threads of 156 registers"));
  EXPECT_THAT(results[1].reason, HasSubstr("384 threads or fewer"));
  EXPECT_EQ(faulty.outcome.exit_code, 0);
}

TEST_F(GpuFaults, AHotCaseInL2IsMarkedAndNotClamped) {
  faulty.run({{"--ops", "add"},
              {"--variants", "tuned"},
              {"--types", "f32"},
              {"--sizes", "2^20"},
              {"--blocks", "auto"}});
  const DeviceDescription& device = faulty.report.device;
  if (device.l2_bytes < 12U << 20U) GTEST_SKIP() << "the L2 is smaller than the case";
  const CaseFigures figures =
      case_figures(faulty.report.cases.at(0), device, {}).value_or(CaseFigures{});
  EXPECT_TRUE(figures.fits_in_l2);
  EXPECT_NEAR(figures.percent_of_peak.value_or(0),
              100 * (12U << 20U) / 1e3 / figures.median_us / device.peak_gb_per_s.value_or(1),
              1e-6);
  EXPECT_THAT(faulty.outcome.out, HasSubstr("2^20*"));
}

TEST_F(GpuFaults, LazyLoadingDoesNotHangBehindTheGate) {
  faulty.box.set_variable("CUDA_MODULE_LOADING", "LAZY");
  faulty.run({{"--variants", "naive,tree,cub,tuned"}, {"--cache", "cold,hot"}});
  EXPECT_EQ(faulty.outcome.exit_code, 0);
  for (const CaseResult& result : faulty.report.cases)
    EXPECT_TRUE(result.rounds.at(0).gated) << result.name;
}

TEST_F(GpuFaults, BlockingLaunchesAreMeasuredAndFlagged) {
  faulty.box.set_variable("CUDA_LAUNCH_BLOCKING", "1");
  faulty.run({{"--variants", "tree,cub"}, {"--timer", "events"}});
  EXPECT_EQ(faulty.outcome.exit_code, 0);
  for (const CaseResult& result : faulty.report.cases)
    EXPECT_FALSE(result.rounds.at(0).gated) << result.name;
  EXPECT_THAT(faulty.outcome.err, HasSubstr("CUDA_LAUNCH_BLOCKING makes every launch wait"));
}

TEST_F(GpuFaults, AKernelThatSynchronisesIsMeasuredAndFlagged) {
  faulty.expect_one_lost("sum", "synchronises", "ok", "", 0);
  EXPECT_FALSE(faulty.of("synchronises").at(0).rounds.at(0).gated);
  for (const CaseResult& result : faulty.of("tree")) EXPECT_TRUE(result.rounds.at(0).gated);
}

TEST_F(GpuFaults, WorkOnAnotherStreamIsTimedOrRefused) {
  for (const std::string timer : {"kernel", "events"}) {
    faulty.run({{"--variants", "non_blocking,per_thread,behind_a_decoy,default_stream"},
                {"--timer", timer}});
    EXPECT_EQ(name_of(faulty.report.timer), timer);
    for (const char* variant : {"non_blocking", "per_thread", "behind_a_decoy"})
      faulty.expect_status(variant, "launch_error", "another stream");
    faulty.expect_status("default_stream", "ok");
    EXPECT_EQ(faulty.of("default_stream").at(0).rounds.at(0).on_stream, timer == "kernel");
  }
}

TEST_F(GpuFaults, TheSanitizerNamesAFaultAndItsLine) {
  const char* const variants = "peeks_past_the_end,races,tuned";
  faulty.run({{"--variants", variants}, {"--blocks", "auto"}});
  EXPECT_EQ(faulty.outcome.exit_code, 0);
  std::vector<std::string> words = faulty.command({{"--variants", variants}, {"--blocks", "auto"}});
  words.emplace_back("--sanitize");
  const Outcome outcome = faulty.box.warpgauge(words);
  if (outcome.err.find("compute-sanitizer is not on PATH") != std::string::npos)
    GTEST_SKIP() << outcome.err;
  ASSERT_EQ(outcome.exit_code, 3) << outcome.err;
  faulty.report = load_report(faulty.box.path("report.json"));
  faulty.expect_status("peeks_past_the_end", "crashed", "gpu_faults.cu:");
  faulty.expect_status("races", "wrong_result", "gpu_faults.cu:");
  faulty.expect_status("tuned", "ok");
}

TEST_F(GpuFaults, AWrongResultComesWithTheCommandThatLooksForItsCause) {
  faulty.run({{"--ops", "dot3"}, {"--variants", "out_of_bounds"}});
  EXPECT_THAT(faulty.outcome.err, HasSubstr("warpgauge run --sanitize"));
  EXPECT_THAT(faulty.outcome.err,
              HasSubstr("--ops dot3 --variants out_of_bounds --types i32 --sizes 100"));
}

TEST_F(GpuFaults, EveryCostOfTheDriverIsCheckedAndTimed) {
  const Outcome outcome = faulty.box.warpgauge({"run", "--preset", "driver", "--filter", "^driver/",
                                                "--rounds", "1", "--out", "costs.json"});
  ASSERT_EQ(outcome.exit_code, 0) << outcome.out << outcome.err;
  const Report report = load_report(faulty.box.path("costs.json"));
  EXPECT_EQ(report.cases.size(), driver_costs.size());
  for (const CaseResult& result : report.cases)
    EXPECT_EQ(result.status, Status::ok) << result.name << ": " << result.reason;
  EXPECT_NE(report.software.kernel_module, "");
  EXPECT_GT(report.conditions.at(0).context_bytes, 1e6);
  EXPECT_GT(report.conditions.at(0).load_power_w, 1);
}

TEST_F(GpuFaults, TheExampleOperationsAreRightAndTheirTwinsWrong) {
  expect_examples_right_and_twins_wrong("0");
  expect_row_examples_right("0");
}

TEST_F(GpuFaults, JitRunsThePtxAndSaysSo) {
  const Outcome outcome =
      faulty.box.warpgauge({"run", "--jit", "--ops", "sum", "--variants", "tree", "--types", "f32",
                            "--sizes", "1000", "--rounds", "1", "--out", "jit.json"});
  ASSERT_EQ(outcome.exit_code, 0) << outcome.err;
  EXPECT_EQ(load_report(faulty.box.path("jit.json")).software.code, "ptx");
}

TEST_F(GpuFaults, HiddenGpusAreNamedAsThat) {
  faulty.box.set_variable("CUDA_VISIBLE_DEVICES", "");
  const Outcome outcome = faulty.box.warpgauge({"run", "--device", "all"});
  EXPECT_EQ(outcome.exit_code, 5);
  EXPECT_THAT(outcome.err, HasSubstr("CUDA_VISIBLE_DEVICES"));
}

class GpuTry : public GpuFaults, public ::testing::WithParamInterface<Learner> {};

TEST_P(GpuTry, GivesTheTrueAnswer) {
  const Learner& learner = GetParam();
  const bool is_harmless =
      learner.uses_host_memory && attribute(cudaDevAttrPageableMemoryAccess) != 0;
  expect_answer(Sandbox().warpgauge({"try", learner.path()}),
                learner.file.starts_with("right") || is_harmless ? 0 : 3, learner.phrases);
}
INSTANTIATE_TEST_SUITE_P(Learners, GpuTry, ::testing::ValuesIn(learners), learner_name);

class GpuHardTry : public GpuFaults, public ::testing::WithParamInterface<HardFile> {};

TEST_P(GpuHardTry, GivesTheTrueAnswer) {
  expect_answer(Sandbox().warpgauge({"try", GetParam().path()}), GetParam());
}
INSTANTIATE_TEST_SUITE_P(Files, GpuHardTry, ::testing::ValuesIn(hard_files), learner_name);

}  // namespace

}  // namespace warpgauge::testing
