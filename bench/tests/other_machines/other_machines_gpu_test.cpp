// Trouble in our own tools is never the kernel's fault, and never a false time.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include "report/figures.hpp"
#include "report/load.hpp"
#include "testing/gpu.hpp"
#include "testing/sandbox.hpp"

namespace warpgauge::testing {
namespace {

using ::testing::HasSubstr;

class OtherMachines : public GpuTest {
 protected:
  // A right kernel.
  Outcome run(const std::vector<std::string>& more = {}, const char* size = "2^27",
              const char* sample_ms = "50") {
    std::vector<std::string> words{"run",         "--ops",   "sum",     "--variants", "tuned",
                                   "--types",     "f32",     "--sizes", size,         "--blocks",
                                   "auto",        "--cache", "cold",    "--rounds",   "1",
                                   "--sample-ms", sample_ms, "--out",   "r.json"};
    words.insert(words.end(), more.begin(), more.end());
    return box.warpgauge(words);
  }

  [[nodiscard]] Report report() const { return load_report(box.path("r.json")); }

  // The time that a report states. Two plain processes can differ by a microsecond, so the kernel
  // must take about a millisecond for a wrong time to stand out.
  double kernel_time_us() {
    const Outcome outcome = run({}, "2^30", "400");
    EXPECT_EQ(outcome.exit_code, 0) << outcome.err;
    const Report made = report();
    EXPECT_EQ(made.timer, Timer::kernel) << outcome.err;
    return case_figures(made.cases.at(0), made.device, run_figures(made)).value().median_us;
  }

  void expect_time(double plain_us, const char* what) {
    const double ratio = kernel_time_us() / plain_us;
    fmt::print("{}: {:+.2f}%\n", what, 100 * (ratio - 1));
    EXPECT_NEAR(ratio, 1, 0.003) << what;
  }

  void expect_events(const char* why) {
    const Outcome outcome = run();
    EXPECT_EQ(outcome.exit_code, 0);
    EXPECT_THAT(outcome.err, ::testing::AllOf(HasSubstr("using the event timer"), HasSubstr(why)));
    EXPECT_EQ(report().timer, Timer::events);
  }

  void use_stand_in_cupti(const char* period, const char* after = "0") {
    const char* const others = std::getenv("LD_LIBRARY_PATH");
    box.set_variable("LD_LIBRARY_PATH", (build_dir() / "tests/cupti").string() + ":" +
                                            (others != nullptr ? others : ""));
    box.set_variable("STAND_IN_CUPTI", period);
    box.set_variable("STAND_IN_CUPTI_AFTER", after);
  }

  Sandbox box;
};

TEST_F(OtherMachines, AWrongClockChangesNoTime) {
  const double plain_us = kernel_time_us();
  EXPECT_NE(report().software.cupti, "");
  box.set_variable("LD_PRELOAD", build_dir() / "tests/libstand_in_clock.so");
  for (const char* mode : {"fast", "backwards"}) {
    box.set_variable("STAND_IN_CLOCK", mode);
    expect_time(plain_us, mode);
  }
  box.set_variable("STAND_IN_CLOCK", "all");
  expect_events("off those of CUDA events");
}

TEST_F(OtherMachines, LostRecordsAreSampledAgain) {
  const double plain_us = kernel_time_us();
  for (const char* period : {"53", "-53"}) {
    use_stand_in_cupti(period);
    expect_time(plain_us, period);
  }
}

TEST_F(OtherMachines, ACuptiThatDeliversNothingGivesWayToEvents) {
  use_stand_in_cupti("1");
  expect_events("delivers no whole trace");
}

TEST_F(OtherMachines, ACuptiThatStopsInMidRunLeavesNoVerdict) {
  use_stand_in_cupti("1", "900");
  const Outcome outcome = run();
  EXPECT_EQ(outcome.exit_code, 4) << outcome.err;
  EXPECT_THAT(report().cases.at(0).reason, HasSubstr("cannot be timed"));
}

TEST_F(OtherMachines, ASanitizerThatCannotAttachCondemnsNothing) {
  const char* const path = std::getenv("PATH");
  box.set_variable("PATH", box.path().string() + ":" + (path != nullptr ? path : ""));
  const std::string start =
      "#!/bin/sh\nlog=$(dirname \"$4\")/log\nwhile [ \"$2\" != --serve ]; do shift; done\n";
  const std::string complaint =
      "printf '========= COMPUTE-SANITIZER\\n========= Error: Device not supported\\n' >\"$log\"\n";
  for (const std::string& rest :
       {complaint + "exec \"$@\"", complaint + "exit 255", std::string("exec \"$@\"")}) {
    box.write("compute-sanitizer", start + rest);
    std::filesystem::permissions(box.path("compute-sanitizer"), std::filesystem::perms::owner_all);
    const Outcome outcome = run({"--sanitize"});
    EXPECT_EQ(outcome.exit_code, 4) << rest;
    EXPECT_THAT(outcome.err, HasSubstr("cannot try compute-sanitizer"));
  }
}

TEST_F(OtherMachines, AReportTellsWhatEachKernelWasBuiltFor) {
  const Outcome outcome = box.warpgauge({"run", "--worker", build_dir() / "tests/ptx-worker",
                                         "--ops", "add", "--types", "f32", "--sizes", "1000",
                                         "--blocks", "64", "--rounds", "1", "--out", "r.json"});
  EXPECT_THAT(outcome.err, HasSubstr("from PTX (built for compute_75)"));
  EXPECT_EQ(report().software.code, "ptx");
  EXPECT_EQ(report().cases.at(0).passes.at(0).code, "compute_75");
  EXPECT_EQ(box.warpgauge({"doctor", "--worker", build_dir() / "tests/ptx-worker"}).exit_code, 0);
}

}  // namespace
}  // namespace warpgauge::testing
