// Workers as Google Benchmark programs, and other tools' programs as workers.
#include <gmock/gmock.h>

#include "report/load.hpp"
#include "testing/sandbox.hpp"

namespace warpgauge {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;
using ::testing::Not;

class Programs : public ::testing::Test {
 protected:
  Programs() {
    sandbox.set_variable("WARPGAUGE_LOCK_DIR", sandbox.path());
    sandbox.set_variable("CUDA_VISIBLE_DEVICES", "-1");
    sandbox.set_variable("BENCHMARK_MIN_TIME", "0.02");
    sandbox.set_variable("PLAIN", testing::build_dir() / "tests/plain-benchmark");
    for (const std::string flaw : {"none", "twice", "crash", "hang", "error"})
      script(flaw, "PLAIN_FLAW=" + flaw + R"( exec "$PLAIN" "$@")");
  }

  void script(const std::string& name, const std::string& body) const {
    sandbox.write(name, "#!/bin/sh\n" + body + "\n");
    std::filesystem::permissions(sandbox.path(name), std::filesystem::perms::owner_all);
  }

  testing::Sandbox sandbox;
  const std::string worker = testing::build_dir() / "tests/operations-worker";
};

TEST_F(Programs, AWorkerByHandTakesTheLibrarysFlagsAndWritesItsJson) {
  EXPECT_THAT(sandbox.run({worker, "--benchmark_list_tests"}).out,
              HasSubstr("\nsaxpy/loop/f32/n=1024/block=auto/cold/manual_time\n"));
  const auto outcome =
      sandbox.run({worker, "--benchmark_filter=saxpy/loop", "--benchmark_repetitions=3", "--sizes",
                   "1000", "--cache=hot", "--benchmark_out=out.json"});
  EXPECT_EQ(outcome.exit_code, 0) << outcome.err;
  EXPECT_THAT(outcome.out, AllOf(HasSubstr("bytes_per_second="), HasSubstr("manual_time_median")));
  const Report report = load_report(sandbox.path("out.json"));
  ASSERT_EQ(report.cases.size(), 1U);
  EXPECT_EQ(report.cases[0].rounds.at(0).samples_us.size(), 3U);
  EXPECT_EQ(report.cases[0].bytes_moved, 3 * 4 * 1000);
}

TEST_F(Programs, AWrongResultByHandIsAnErrorRowAndAFailure) {
  const auto outcome = sandbox.run(
      {worker, "--ops", "norm", "--sizes", "1000", "--cache", "hot", "--benchmark_out=out.json"});
  EXPECT_EQ(outcome.exit_code, 3);
  EXPECT_THAT(outcome.out, HasSubstr("ERROR OCCURRED: 'wrong_result: Got"));
  const Report report = load_report(sandbox.path("out.json"));
  EXPECT_EQ(report.cases.at(0).status, Status::ok);
  EXPECT_TRUE(is_failure(report.cases.at(1).status));
  EXPECT_EQ(sandbox.run({worker, "--benchmark_filter=absent"}).exit_code, 4);
  EXPECT_EQ(sandbox.run({worker, "--rounds", "3"}).exit_code, 2);
  EXPECT_EQ(sandbox.run({worker, "--device", "0"}).exit_code, 5);
}

TEST_F(Programs, APlainProgramRunsInRoundsWithoutAGpu) {
  const auto outcome = sandbox.warpgauge(
      {"run", "--worker", "./none", "--rounds", "3", "--sizes", "8", "--out", "r.json"});
  EXPECT_EQ(outcome.exit_code, 0) << outcome.err;
  EXPECT_THAT(outcome.err, AllOf(HasSubstr("not validated"), HasSubstr("--sizes cannot reach"),
                                 Not(HasSubstr("unrecognized"))));
  const Report report = load_report(sandbox.path("r.json"));
  ASSERT_EQ(report.cases.size(), 2U);
  for (const CaseResult& result : report.cases) EXPECT_EQ(result.rounds.size(), 3U);
  EXPECT_GE(report.cases[0].bytes_moved, 31'000U);
  EXPECT_EQ(sandbox.warpgauge({"list", "--worker", "./none", "--filter", "frag"}).out,
            "fragile<a+b>(x)/1000\n");
  EXPECT_EQ(sandbox.warpgauge({"run", "--worker", "./none", "--edge-cases"}).exit_code, 2);
}

TEST_F(Programs, AFaultCostsOnlyItsOwnBenchmark) {
  for (const auto& [flaw, status] : {std::pair{"./crash", Status::crashed},
                                     {"./hang", Status::timeout},
                                     {"./error", Status::launch_error}}) {
    EXPECT_EQ(sandbox
                  .warpgauge({"run", "--worker", flaw, "--rounds", "2", "--timeout", "1", "--out",
                              "r.json"})
                  .exit_code,
              3);
    const Report report = load_report(sandbox.path("r.json"));
    EXPECT_EQ(report.cases.at(0).rounds.size(), 2U) << flaw;
    EXPECT_EQ(report.cases.at(1).status, status);
  }
}

// The threshold is wide because other tests run beside this one.
TEST_F(Programs, AbPassesTheSameBuildAndFailsTwiceTheWork) {
  const auto ab = [&](const char* next) {
    return sandbox.warpgauge({"ab", "./none", next, "--threshold", "30"});
  };
  const auto same = ab("./none");
  EXPECT_EQ(same.exit_code, 0) << same.out;
  EXPECT_THAT(same.out, HasSubstr("not validated"));
  EXPECT_EQ(ab("./twice").exit_code, 1);
  EXPECT_EQ(ab("./crash").exit_code, 3);
  EXPECT_EQ(ab("./error").exit_code, 3);
}

TEST_F(Programs, AnNvbenchProgramsCasesAreFoundByRunningIt) {
  sandbox.set_variable("SAMPLE", testing::source_dir() / "harness/report/samples/nvbench.json");
  script(
      "stand-in",
      R"(case $1 in --help) echo '--axis, --json' ;; --json) cp "$SAMPLE" "$2" ;; *) exit 1 ;; esac)");
  script("dying",
         R"([ "$1" = --help ] && echo '--axis, --json' || { echo 'no device' >&2; exit 1; })");
  const auto outcome =
      sandbox.warpgauge({"run", "--worker", "./stand-in", "--rounds", "3", "--out", "r.json"});
  const Report imported =
      load_report(testing::source_dir() / "harness/report/samples/nvbench.json");
  const Report report = load_report(sandbox.path("r.json"));
  EXPECT_EQ(report.device.name, imported.device.name);
  ASSERT_EQ(report.cases.size(), imported.cases.size()) << outcome.err;
  EXPECT_EQ(report.cases[0].rounds.size(), 3U);
  const auto dead = sandbox.warpgauge({"ab", "./stand-in", "./dying"});
  EXPECT_EQ(dead.exit_code, 3);
  EXPECT_THAT(dead.out, HasSubstr("no device"));
}

}  // namespace
}  // namespace warpgauge
