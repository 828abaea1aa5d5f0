// No command replaces a measurement, or gives away more than it was asked to.
#include <gmock/gmock.h>

#include "base/files.hpp"
#include "report/load.hpp"
#include "testing/sandbox.hpp"

namespace warpgauge::testing {
namespace {

namespace fs = std::filesystem;
using ::testing::HasSubstr;
using ::testing::Not;
using Words = std::vector<std::string>;

class KeptReports : public ::testing::Test {
 protected:
  Outcome small(Words words) const {
    words.insert(words.end(), {"--device", "cpu", "--ops", "sum", "--types", "f32", "--variants",
                               "tree", "--sizes", "1000", "--sample-ms", "0"});
    return box.warpgauge(words);
  }

  Sandbox box;
  const std::string precious = read_file(source_dir() / "results/drivers/580.json");
  const std::string worker = build_dir() / "bin/warpgauge-worker";
};

TEST_F(KeptReports, RunKeepsAnotherReportAndReplacesARepeat) {
  box.write("old.json", precious);
  EXPECT_THAT(small({"run", "--out", "old.json"}).err, HasSubstr("kept as old.json.1"));
  EXPECT_EQ(box.read("old.json.1"), precious);
  small({"run", "--out", "old.json"});
  EXPECT_FALSE(fs::exists(box.path("old.json.2")));
  small({"run", "--out", "old.json", "--rounds", "2"});
  EXPECT_EQ(load_report(box.path("old.json.2")).rounds, 5U);
}

TEST_F(KeptReports, NoOtherOutputReplacesAReportOrADamagedOne) {
  box.write("in.json", precious);
  for (Words words : std::vector<Words>{{"compare", "in.json", "in.json"},
                                        {"show", "in.json"},
                                        {"health", "in.json"},
                                        {"list"},
                                        {"check", "--cc", "9.0", "--block", "1"}}) {
    for (const std::string& content : {precious, precious.substr(0, 5000)}) {
      box.write("out", content);
      words.insert(words.end(), {"--out", "out"});
      EXPECT_EQ(box.warpgauge(words).exit_code, 0) << words[0];
      EXPECT_EQ(box.read("out.1"), content);
      fs::remove(box.path("out.1"));
      box.warpgauge(words);
      EXPECT_FALSE(fs::exists(box.path("out.1"))) << "its own output is no report";
      words.resize(words.size() - 2);
    }
  }
}

TEST_F(KeptReports, AbKeepsReportsAndAnonymousOutputNamesNoFolder) {
  box.write("dir/base.json", precious);
  box.write("dir/verdict.json", precious);
  box.set_variable("WARPGAUGE_HOST", "secret-host");
  small({"ab", worker, worker, "--threshold", "1000", "--anonymize", "--out-dir", "dir"});
  EXPECT_EQ(box.read("dir/base.json.1"), precious);
  EXPECT_EQ(box.read("dir/verdict.json.1"), precious);
  for (const char* file : {"base.json", "new.json", "verdict.json", "verdict.md", "verdict.html"}) {
    EXPECT_THAT(
        box.read(std::string("dir/") + file),
        ::testing::AllOf(Not(HasSubstr(build_dir().string())), Not(HasSubstr("secret-host"))));
  }
}

TEST_F(KeptReports, AnAbThatStopsLeavesNoEarlierVerdict) {
  box.write("dir/verdict.md", "No regression found.");
  box.write("verdict.txt", "No regression found.");
  EXPECT_EQ(
      small({"ab", worker, "/bin/false", "--out-dir", "dir", "--out", "verdict.txt"}).exit_code, 2);
  EXPECT_FALSE(fs::exists(box.path("dir/verdict.md")) || fs::exists(box.path("verdict.txt")));
}

TEST_F(KeptReports, AHistoryKnowsItsCardOnceTheRunsAreAnonymous) {
  box.set_variable("WARPGAUGE_HOST", "secret-host");
  small({"run", "--out", "named.json"});
  small({"run", "--out", "anonymous.json", "--anonymize"});
  box.warpgauge({"history", "add", "history", "named.json"});
  EXPECT_THAT(
      box.warpgauge({"history", "check", "history", "anonymous.json"}).out,
      ::testing::AllOf(HasSubstr("Nothing that the reports record"), Not(HasSubstr("secret"))));
}

TEST_F(KeptReports, AReportIsJsonAndAFolderMayHoldOtherJson) {
  EXPECT_THAT(small({"run", "--out", "r.html"}).err, HasSubstr("a report is JSON"));
  EXPECT_FALSE(fs::exists(box.path("r.html")));
  box.write("dir/r.json", precious);
  box.write("dir/schema.json", read_file(source_dir() / "results/report.schema.json"));
  box.write("dir/policy.json", R"({"threshold_percent": 3})");
  EXPECT_EQ(box.warpgauge({"show", "dir"}).exit_code, 0);
  box.write("dir/failed.json", "{}");
  EXPECT_EQ(box.warpgauge({"show", "dir"}).exit_code, 2);
}

}  // namespace
}  // namespace warpgauge::testing
