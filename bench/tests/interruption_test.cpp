// Signals, resuming, full disks and taking turns.
#include <sys/wait.h>

#include <chrono>
#include <csignal>
#include <fstream>
#include <thread>

#include "base/text.hpp"
#include "faults/faulty_run.hpp"

namespace warpgauge::testing {
namespace {

namespace fs = std::filesystem;
using ::testing::HasSubstr;

template <typename Condition>
bool eventually(const Condition& holds) {
  for (int attempt = 0; attempt < 6000 && !holds(); ++attempt)
    std::this_thread::sleep_for(std::chrono::milliseconds(5));
  return holds();
}

class Interruption : public ::testing::Test {
 protected:
  // Returns once some results are in, and many are not.
  pid_t start_slow_run(const std::string& out = "report.json", const std::string& timeout = "30") {
    const pid_t process = box.start_warpgauge(faulty.command({{"--variants", "slow"},
                                                              {"--sizes", "1..128"},
                                                              {"--rounds", "2"},
                                                              {"--out", out},
                                                              {"--timeout", timeout},
                                                              {"--worker", worker}}));
    EXPECT_TRUE(eventually([&] {
      return fs::exists(box.path(out + ".journal")) && journal_results(out).size() >= 2;
    }));
    return process;
  }

  std::vector<std::string> journal_results(const std::string& out = "report.json") {
    std::vector<std::string> lines = split(box.read(out + ".journal"), '\n');
    lines.pop_back();
    std::erase_if(lines, [](const std::string& line) { return !line.starts_with("{\"result\""); });
    return lines;
  }

  Outcome stop(pid_t process, int signal) {
    ::kill(process, signal);
    return box.finish(process);
  }

  Outcome resume(const std::vector<std::string>& more = {}) {
    std::vector<std::string> words{"run", "--resume", "--out", "report.json", "--worker", worker};
    words.insert(words.end(), more.begin(), more.end());
    return box.warpgauge(words);
  }

  FaultyRun faulty{"cpu"};
  Sandbox& box = faulty.box;
  std::string worker = (build_dir() / "tests" / "faulty-worker").string();
};

TEST_F(Interruption, ASignalLeavesAValidPartialReport) {
  for (const int signal : {SIGINT, SIGTERM}) {
    fs::remove(box.path("report.json.journal"));
    EXPECT_EQ(stop(start_slow_run(), signal).exit_code, 128 + signal);
    const Report report = load_report(box.path("report.json"));
    EXPECT_FALSE(report.complete);
    EXPECT_GE(std::ranges::count(report.cases, Status::ok, &CaseResult::status), 2);
    for (const CaseResult& result : report.cases) {
      EXPECT_TRUE(result.status == Status::ok || result.status == Status::not_run) << result.reason;
    }
  }
}

TEST_F(Interruption, NoSignalLeavesAStrayWorker) {
  for (const int signal : {SIGINT, SIGTERM, SIGKILL}) {
    fs::remove(box.path("endless.pid"));
    const pid_t process = box.start_warpgauge(faulty.command({{"--variants", "endless"}}));
    ASSERT_TRUE(eventually([&] {
      return fs::exists(box.path("endless.pid")) && box.read("endless.pid").ends_with('\n');
    }));
    const fs::path program = fs::path("/proc") / trim(box.read("endless.pid")) / "exe";
    std::error_code ignored;
    EXPECT_TRUE(fs::exists(program, ignored));
    stop(process, signal);
    EXPECT_TRUE(eventually([&] { return !fs::exists(program, ignored); })) << signal;
  }
}

TEST_F(Interruption, ResumingAfterAKillKeepsTheFinishedWork) {
  box.write("report.json", "an earlier report");
  stop(start_slow_run(), SIGKILL);
  EXPECT_EQ(box.read("report.json"), "an earlier report");
  const std::vector<std::string> finished = journal_results();
  box.write("report.json.journal", box.read("report.json.journal") + "{\"result\":{\"na");

  const Outcome outcome = resume();
  ASSERT_EQ(outcome.exit_code, 0) << outcome.err;
  const Report report = load_report(box.path("report.json"));
  EXPECT_TRUE(report.complete);
  for (const CaseResult& result : report.cases) EXPECT_EQ(result.rounds.size(), 2U) << result.name;
  for (const std::string& line : finished) {
    const std::size_t samples = line.find("\"samples_us\"");
    EXPECT_THAT(box.read("report.json"),
                HasSubstr(line.substr(samples, line.find(']', samples) - samples)));
  }
  EXPECT_FALSE(fs::exists(box.path("report.json.journal")));
}

TEST_F(Interruption, StartingAfreshKeepsTheUnfinishedRun) {
  EXPECT_THAT(stop(start_slow_run("my run.json"), SIGINT).err,
              HasSubstr("--resume --out 'my run.json' --worker "));
  const std::string partial = box.read("my run.json");
  const Outcome fresh =
      box.warpgauge(faulty.command({{"--variants", "tuned"}, {"--out", "my run.json"}}));
  EXPECT_THAT(fresh.err, HasSubstr("kept as my run.json.1"));
  EXPECT_EQ(box.read("my run.json.1"), partial);
  EXPECT_EQ(
      box.warpgauge({"run", "--resume", "--out", "my run.json.1", "--worker", worker}).exit_code,
      0);
  EXPECT_TRUE(load_report(box.path("my run.json.1")).complete);
}

TEST_F(Interruption, ResumingRefusesAnotherBuildDeviceOrSweep) {
  stop(start_slow_run(), SIGKILL);
  const std::string journal = box.read("report.json.journal");
  const auto expect_refusal = [&](const Outcome& outcome, const char* cause) {
    EXPECT_EQ(outcome.exit_code, 2);
    EXPECT_THAT(outcome.err, HasSubstr(cause));
    EXPECT_EQ(box.read("report.json.journal"), journal);
  };
  expect_refusal(box.warpgauge({"run", "--resume", "--out", "report.json"}), "worker's hash");
  expect_refusal(resume({"--rounds", "9"}), "started with --rounds '2'");
  box.set_variable("WARPGAUGE_HOST", "another-machine");
  expect_refusal(resume(), "UUID");
}

TEST_F(Interruption, ResumingARunThatIsStillGoingIsRefused) {
  const pid_t process = start_slow_run();
  ::kill(process, SIGSTOP);
  EXPECT_THAT(resume().err, HasSubstr("another run is writing"));
  ::kill(process, SIGCONT);
  EXPECT_EQ(box.finish(process).exit_code, 0);
}

TEST_F(Interruption, AWorkerThatIsRebuiltEndsTheRun) {
  fs::copy_file(worker, box.path("worker"));
  worker = box.path("worker").string();
  const pid_t process = start_slow_run();
  fs::last_write_time(worker, fs::last_write_time(worker) + std::chrono::seconds(5));
  const Outcome outcome = box.finish(process);
  EXPECT_EQ(outcome.exit_code, 4);
  EXPECT_THAT(outcome.err, HasSubstr("was rebuilt or removed"));
}

TEST_F(Interruption, TimeSpentSuspendedIsNoTimeout) {
  const pid_t process = start_slow_run("report.json", "1");
  const std::string id = std::to_string(process);
  ::kill(process, SIGSTOP);
  pid_t child = 0;
  std::ifstream("/proc/" + id + "/task/" + id + "/children") >> child;
  if (child > 0) ::kill(child, SIGSTOP);
  std::this_thread::sleep_for(std::chrono::milliseconds(1500));
  ::kill(process, SIGCONT);
  std::this_thread::sleep_for(std::chrono::milliseconds(100));
  if (child > 0) ::kill(child, SIGCONT);
  EXPECT_EQ(box.finish(process).exit_code, 0);
}

TEST_F(Interruption, ResumingWithNothingUnfinishedSaysSo) {
  const Outcome outcome = resume();
  EXPECT_EQ(outcome.exit_code, 2);
  EXPECT_THAT(outcome.err, HasSubstr("finished or never started"));
}

TEST_F(Interruption, AFullDiskLeavesTheEarlierReport) {
  box.write("report.json", "an earlier report");
  box.set_variable("TMPDIR", box.path().string());
  // The list of cases fits under this limit on the size of files, and their samples do not.
  std::vector<std::string> words{"prlimit", "--fsize=5000",
                                 (build_dir() / "bin" / "warpgauge").string()};
  for (const std::string& word :
       faulty.command({{"--variants", "tuned"}, {"--rounds", "4"}, {"--sample-ms", "50"}}))
    words.push_back(word);
  const Outcome outcome = box.run(words);
  if (outcome.exit_code == 127) GTEST_SKIP() << "no prlimit";
  EXPECT_EQ(outcome.exit_code, 2);
  EXPECT_THAT(outcome.err, HasSubstr("cannot write report.json"));
  EXPECT_EQ(box.read("report.json"), "an earlier report");
  EXPECT_EQ(resume().exit_code, 0);
}

TEST_F(Interruption, TwoRunsOnOneDeviceTakeTurns) {
  const pid_t first = start_slow_run("first.json");
  ::kill(first, SIGSTOP);
  const pid_t second = box.start_warpgauge(faulty.command({{"--variants", "tuned"}}));
  EXPECT_TRUE(eventually(
      [&] { return box.err_so_far(second).find("Waiting for another") != std::string::npos; }));
  std::this_thread::sleep_for(std::chrono::milliseconds(200));
  EXPECT_THAT(box.err_so_far(second), ::testing::Not(HasSubstr("Measuring")));
  ::kill(first, SIGCONT);
  EXPECT_EQ(box.finish(first).exit_code, 0);
  EXPECT_EQ(box.finish(second).exit_code, 0);
}

}  // namespace
}  // namespace warpgauge::testing
