#include <gmock/gmock.h>

#include <csignal>
#include <set>
#include <thread>

#include <fmt/format.h>
#include "base/files.hpp"
#include "history/store.hpp"
#include "report/report_json.hpp"
#include "testing/made_up_report.hpp"
#include "testing/sandbox.hpp"

namespace warpgauge {
namespace {

namespace fs = std::filesystem;
using ::testing::AllOf;
using ::testing::HasSubstr;
using ::testing::Not;
using Words = std::vector<std::string>;

class HistoryCommand : public ::testing::Test {
 protected:
  // Each report differs a little from the last, and is a minute newer.
  std::string write_report(double time_us, const std::string& driver = "1.0") {
    const int number = written_++;
    Report report = testing::made_up_report({testing::made_up_case(
        "sum/tree/f32/n=1024/block=256/cold", {time_us + 0.01 * (number % 7)})});
    report.started_at = "2026-01-01T0" + std::to_string(number / 50) + ":" +
                        std::to_string(10 + number % 50) + ":00Z";
    report.software.driver = driver;
    report.software.commit = "commit-" + std::to_string(number);
    const std::string name = "in/" + std::to_string(number) + ".json";
    sandbox.write(name, report_to_json(report));
    return name;
  }

  testing::Outcome history(const std::string& verb, Words rest = {}) {
    rest.insert(rest.begin(), {"history", verb, "h"});
    return sandbox.warpgauge(rest);
  }

  void add_runs(int count, double time_us, const std::string& driver = "1.0") {
    Words reports;
    for (int run = 0; run < count; ++run) reports.push_back(write_report(time_us, driver));
    ASSERT_EQ(history("add", reports).exit_code, 0);
  }

  std::map<fs::path, std::string> files() const {
    std::map<fs::path, std::string> contents;
    for (const auto& entry : fs::recursive_directory_iterator(sandbox.path("h"))) {
      if (entry.is_regular_file()) contents[entry.path()] = read_file(entry.path());
    }
    return contents;
  }

  History stored() const { return HistoryStore(sandbox.path("h")).read(); }

  testing::Sandbox sandbox;

 private:
  int written_ = 0;
};

TEST_F(HistoryCommand, AddingAReportTwiceChangesNothing) {
  sandbox.write("g.json", R"({"benchmarks": [{"name": "a", "real_time": 5}, {"name": "b"}]})");
  sandbox.write("saved.json", "\xef\xbb\xbfRunning\r\n" + sandbox.read("g.json"));
  EXPECT_THAT(history("add", {"g.json", "--commit", "abc", "--date", "2026-03-04"}).out,
              HasSubstr("(2026-03-04, commit abc)"));
  const auto before = files();
  const testing::Outcome again = history("add", {"saved.json", "--commit", "other"});
  EXPECT_EQ(again.exit_code, 0);
  EXPECT_THAT(again.out, AllOf(HasSubstr("Already there"), HasSubstr("commit abc")));
  EXPECT_EQ(files(), before);
  EXPECT_EQ(before.size(), 1);
}

TEST_F(HistoryCommand, BadInputIsNamedAndAddsNothing) {
  const std::string good = write_report(100);
  sandbox.write("cut.json", "{\"benchmarks\": [");
  const std::vector<std::pair<Words, std::string>> faults{
      {{"add", "h", good, "cut.json"}, "cut.json: line 1"},
      {{"add", "h", good, "--date", "1/2/26"}, "--date: '1/2/26' is not a date"},
      {{"add", good, good}, "is not a directory"},
      {{"show", "h"}, "no history at h"},
      {{"accept", "in", "latest"}, "--reason"},
      {{"pin", "in", "latest"}, "no run has the id or commit 'latest'"},
      {{"prune", "in"}, "--keep"}};
  for (auto [words, cause] : faults) {
    words.insert(words.begin(), "history");
    const testing::Outcome outcome = sandbox.warpgauge(words);
    EXPECT_EQ(outcome.exit_code, 2) << cause;
    EXPECT_THAT(outcome.err, HasSubstr(cause));
  }
  EXPECT_FALSE(fs::exists(sandbox.path("h")));
}

TEST_F(HistoryCommand, FromNothingToAnAcceptedStep) {
  const testing::Outcome first = history("check", {write_report(100)});
  EXPECT_EQ(first.exit_code, 4);
  EXPECT_THAT(first.out, HasSubstr("No verdict: too little history"));

  add_runs(11, 100);
  EXPECT_EQ(history("check", {write_report(100)}).exit_code, 0);
  add_runs(3, 110, "2.0");
  const std::string slow = write_report(110, "2.0");
  const testing::Outcome failed = history("check", {slow, "--format", "json"});
  EXPECT_EQ(failed.exit_code, 1);
  EXPECT_THAT(failed.out, HasSubstr(R"("verdict": "slower")"));
  EXPECT_EQ(history("check", {slow, "--threshold", "15"}).exit_code, 0);
  EXPECT_THAT(history("show").out, AllOf(HasSubstr("1 step in 14 runs"), HasSubstr("commit-13"),
                                         HasSubstr("+10.0%"), HasSubstr("driver 1.0 to 2.0")));

  EXPECT_EQ(history("accept", {"commit-13", "--reason", "<b>safer</b>"}).exit_code, 0);
  EXPECT_EQ(history("check", {slow}).exit_code, 0);
  EXPECT_THAT(history("show", {"--format", "json"}).out, HasSubstr(R"("accepted": true)"));
  for (const char* format : {"html", "markdown"}) {
    EXPECT_THAT(history("show", {"--format", format}).out,
                AllOf(HasSubstr("&lt;b&gt;safer"), Not(HasSubstr("<b>"))));
  }
  EXPECT_EQ(history("accept", {"commit-13", "--undo"}).exit_code, 0);
  EXPECT_EQ(history("check", {slow}).exit_code, 1);
}

TEST_F(HistoryCommand, PruningKeepsWhatChecksRestOn) {
  add_runs(10, 100);
  history("pin", {"commit-1"});
  history("accept", {"commit-2", "--reason", "meant"});
  history("exclude", {"commit-3", "--reason", "shared GPU"});
  EXPECT_THAT(history("pin", {"commit-3"}).err, HasSubstr("is excluded"));
  EXPECT_THAT(history("pin", {"commit"}).err, HasSubstr("matches 10 runs"));
  EXPECT_THAT(history("prune", {"--keep", "3", "--dry-run"}).out, HasSubstr("5 of 10"));
  EXPECT_THAT(history("prune", {"--before", "2026-01-01T00:14Z"}).out, HasSubstr("2 of 10"));
  EXPECT_THAT(history("prune", {"--keep", "3"}).out, HasSubstr("3 of 8"));

  Words commits;
  for (const StoredRun& run : stored().runs) commits.push_back(run.commit);
  EXPECT_EQ(commits, (Words{"commit-1", "commit-2", "commit-7", "commit-8", "commit-9"}));
  EXPECT_EQ(stored().notes.size(), 2);
}

TEST_F(HistoryCommand, ADamagedRunIsNamedAndBlocksNothing) {
  add_runs(7, 100);
  const fs::path damaged = sandbox.path("h/runs") / (stored().runs.front().id + ".json");
  fs::resize_file(damaged, 200);
  for (const testing::Outcome& outcome : {history("show"), history("check", {write_report(100)})}) {
    EXPECT_EQ(outcome.exit_code, 0);
    EXPECT_THAT(outcome.err, HasSubstr(damaged.filename()));
  }
  EXPECT_THAT(history("add", {"in/0.json"}).err, HasSubstr("Delete it"));
  add_runs(1, 100);
  EXPECT_EQ(stored().runs.size(), 7);
}

TEST_F(HistoryCommand, NeitherAnUnreadableNoteNorAnUnreadablePinnedRunLiftsAPin) {
  add_runs(7, 100);
  ASSERT_EQ(history("pin", {"commit-0"}).exit_code, 0);
  const History before = stored();
  const std::string report = write_report(100);
  for (const std::string& file :
       {"h/notes/" + before.notes[0].id + ".json", "h/runs/" + before.runs[0].id + ".json"}) {
    const std::string content = sandbox.read(file);
    sandbox.write(file, "<<<<<<< HEAD\n" + content);
    for (const testing::Outcome& outcome :
         {history("check", {report}), history("prune", {"--keep", "1"})}) {
      EXPECT_EQ(outcome.exit_code, 2);
      EXPECT_THAT(outcome.err, HasSubstr(file));
    }
    EXPECT_THAT(history("show").err, HasSubstr(file));
    sandbox.write(file, content);
  }
  EXPECT_EQ(stored().runs.size(), 7);
}

TEST_F(HistoryCommand, PruningKeepsAsManyUsableRunsAsAskedFor) {
  add_runs(12, 100);
  for (int run = 7; run < 12; ++run)
    history("exclude", {"commit-" + std::to_string(run), "--reason", "shared"});
  EXPECT_EQ(history("prune", {"--keep", "5"}).exit_code, 0);
  EXPECT_EQ(stored().runs.front().commit, "commit-2");
}

TEST_F(HistoryCommand, ARunFromTheFutureIsWarnedOf) {
  EXPECT_THAT(history("add", {write_report(100), "--date", "2999-01-01"}).err,
              HasSubstr("in the future"));
  EXPECT_THAT(history("add", {write_report(100)}).err, Not(HasSubstr("in the future")));
  EXPECT_THAT(history("exclude", {"latest", "--reason", "shared"}).err,
              AllOf(HasSubstr("in the future"), HasSubstr("commit-1")));
}

TEST_F(HistoryCommand, FilesWithDifferentCasesUnderOneCommitAreOneRun) {
  const auto write = [&](int commit, const std::string& program, double time_ns) {
    const std::string file = fmt::format("c{}/{}.json", commit, program);
    sandbox.write(
        file,
        fmt::format(
            R"({{"context": {{"executable": "./{}"}}, "benchmarks": [{{"name": "BM", "real_time": {}}}]}})",
            program, time_ns + 0.01 * commit));
    return file;
  };
  for (int commit = 0; commit < 6; ++commit) {
    for (const std::string& file : {write(commit, "x", 100), write(commit, "y", 300)})
      history("add", {file, "--commit", fmt::format("c{}", commit)});
  }
  EXPECT_EQ(stored().runs.size(), 6);
  EXPECT_EQ(history("check", {write(6, "x", 100), write(6, "y", 300)}).exit_code, 0);
  write(6, "y", 600);
  EXPECT_THAT(history("check", {"c6"}).out, HasSubstr("Slower: 1 case of y:BM"));
  EXPECT_THAT(history("check", {"c5", "c6"}).err, HasSubstr("not one run"));
  EXPECT_EQ(history("prune", {"--keep", "2"}).exit_code, 0);
  EXPECT_EQ(files().size(), 4);
}

TEST_F(HistoryCommand, SixteenWritersSomeKilledLoseNoFinishedRun) {
  constexpr std::size_t writers = 16;
  constexpr std::size_t runs_each = 20;
  const std::string contested = write_report(100);
  std::vector<Words> commands(writers, {"history", "add", "h", contested});
  for (Words& command : commands) {
    for (std::size_t run = 0; run < runs_each; ++run) command.push_back(write_report(100));
  }
  std::vector<pid_t> processes;
  for (const Words& command : commands) {
    const std::size_t files_before = processes.empty() ? 0 : stored().runs.size();
    processes.push_back(sandbox.start_warpgauge(command));
    if (processes.size() % 3 != 0) continue;
    // Waiting for the history to grow makes it likely that the kill lands among the writes.
    for (int wait = 0; wait < 500 && stored().runs.size() <= files_before; ++wait) {
      std::this_thread::sleep_for(std::chrono::milliseconds(1));
    }
    ::kill(processes.back(), SIGKILL);
  }

  std::string announced;
  for (std::size_t writer = 0; writer < writers; ++writer) {
    const testing::Outcome outcome = sandbox.finish(processes[writer]);
    EXPECT_TRUE(outcome.exit_code == 0 || (writer % 3 == 2 && outcome.exit_code == -SIGKILL));
    announced += outcome.out;
  }
  const History after = stored();
  EXPECT_THAT(after.damage, ::testing::IsEmpty());
  std::set<std::string> ids;
  for (const StoredRun& run : after.runs) ids.insert(short_id(run));
  EXPECT_GT(ids.size(), 11 * runs_each);
  const std::string_view added = "Added run ";
  for (auto at = announced.find(added); at != std::string::npos;
       at = announced.find(added, at + 1)) {
    EXPECT_EQ(ids.erase(announced.substr(at + added.size(), 8)), 1) << "lost, or added twice";
  }
}

TEST_F(HistoryCommand, TheVerdictNeverReplacesTheReport) {
  const std::string report = write_report(100);
  const std::string before = sandbox.read(report);
  EXPECT_EQ(history("check", {report, "--out", report}).exit_code, 2);
  EXPECT_EQ(sandbox.read(report), before);
}

TEST_F(HistoryCommand, AnEmptyHistoryDiffersInNothing) {
  sandbox.write("g.json", R"({"benchmarks": [{"name": "a", "real_time": 5}]})");
  EXPECT_THAT(history("check", {"g.json"}).out, HasSubstr("Nothing that the reports record"));
}

}  // namespace
}  // namespace warpgauge
