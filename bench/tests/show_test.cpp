#include <gmock/gmock.h>

#include "base/text.hpp"
#include "report/load.hpp"
#include "report/report_json.hpp"
#include "testing/made_up_report.hpp"
#include "testing/sandbox.hpp"

namespace warpgauge {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;
using ::testing::Not;
using ::testing::StartsWith;

constexpr const char* timed = "sum/tree/f32/n=1048576/block=256/cold";
constexpr const char* refused = "sum/tree/f32/n=1048576/block=2048/cold";
constexpr std::array name_formats{"text",   "markdown",       "csv", "html",
                                  "gbench", "gbench-summary", "bmf"};

class Show : public ::testing::Test {
 protected:
  Show() { write("r.json", 1); }

  void write(const std::string& name, double factor) {
    Report report = testing::made_up_report(
        {testing::made_up_case(timed, {8 * factor, 10 * factor, 11 * factor}),
         testing::made_up_failure(refused, Status::unsupported, "2048 threads, \"too\" many")});
    report.conditions.push_back({.empty_kernel_us = 3});
    sandbox.write(name, report_to_json(report));
  }

  std::string shown(const std::string& format, const std::string& file = "r.json") {
    const testing::Outcome outcome = sandbox.warpgauge({"show", file, "--format", format});
    EXPECT_EQ(outcome.exit_code, 0) << outcome.err;
    return outcome.out;
  }

  void write_imported(const std::string& json_name) {
    sandbox.write("g.json", R"({"benchmarks": [{"real_time": 5, "name": ")" + json_name + "\"}]}");
  }

  testing::Sandbox sandbox;
};

TEST_F(Show, CsvHasARowForEachCase) {
  const std::vector<std::string> lines = split(shown("csv"), '\n');
  ASSERT_EQ(lines.size(), 4);
  EXPECT_THAT(lines[0], StartsWith("name,op,variant,type,size,block,cache,status,median_us,"
                                   "gb_per_s,percent_of_peak,device,driver,"));
  EXPECT_EQ(lines[1], std::string(timed) +
                          ",sum,tree,f32,1048576,256,cold,ok,10,419.43,41.943,"
                          "Simulated "
                          "GPU,1.0,,,8,11,71.943,,true,false,3,,events,true,,false,false,simulated-"
                          "host,2026-01-01T00:00:00Z,,,,,,");
  EXPECT_EQ(
      lines[2],
      std::string(refused) +
          ",sum,tree,f32,1048576,2048,cold,unsupported,,,,"
          "Simulated GPU,1.0,,,,,,,,,0,"
          R"("2048 threads, ""too"" many",events,true,,,,simulated-host,2026-01-01T00:00:00Z,,,,,,)");
  EXPECT_EQ(split(lines[0], ',').size(), split(lines[1], ',').size());
}

TEST_F(Show, ErrorsStandBesideSpeeds) {
  using ::testing::ContainsRegex;
  const auto run = [&](const std::string& words) { return sandbox.warpgauge(split(words, ' ')); };
  ASSERT_EQ(run("run --device cpu --ops sum --variants naive,exact --types f32 --sizes 1000 "
                "--rounds 1 --out sums.json")
                .exit_code,
            0);
  const std::string text = run("show sums.json --errors").out;
  EXPECT_THAT(text, ContainsRegex("sum/naive +f32 +cold +1000 .* [0-9.]+e-0[0-9] +0.000[0-9]+\n"));
  EXPECT_THAT(text, ContainsRegex("sum/exact +f32 +cold +1000 .* 0 +0\n"));
  EXPECT_THAT(run("show sums.json --errors --format svg").err,
              HasSubstr("--errors shows one report"));
}

TEST_F(Show, CsvFieldsAreNeverFormulas) {
  for (const std::string name : {"=1+1", "+1", "-1", "@SUM(A1)", " =1"}) {
    write_imported(name);
    EXPECT_THAT(shown("csv", "g.json"), HasSubstr("\n'" + name + ",,,,,,,ok,0.005,"));
  }
}

TEST_F(Show, EveryFormatShowsImportedNamesAsText) {
  write_imported(R"(<img src=x>Kernel|\u001b[2J)");
  for (const std::string format : name_formats) {
    const std::string text = shown(format, "g.json");
    EXPECT_THAT(text, AllOf(HasSubstr("Kernel"), Not(HasSubstr("\x1b")))) << format;
    if (format == "html" || format == "markdown") {
      EXPECT_THAT(text, Not(HasSubstr("<img"))) << format;
    }
  }
}

TEST_F(Show, ExtremeTimesAndEmptyFilesBreakNoFormat) {
  sandbox.write("empty.json", R"({"benchmarks": []})");
  sandbox.write("extreme.json", R"({"benchmarks": [{"name": "b", "real_time": 1e-320},
      {"name": "sum/a/f32/n=1/block=1/hot", "real_time": 1e308, "time_unit": "us"},
      {"name": "c", "real_time": 1e308}, {"name": "d", "real_time": NaN}]})");
  for (const std::string format : name_formats) {
    EXPECT_NE(shown(format, "empty.json"), "");
    EXPECT_THAT(shown(format, "extreme.json"), Not(::testing::ContainsRegex("\\b(nan|null)\\b")));
  }
}

TEST_F(Show, GbenchHasARowForEachRoundAndItsSummaryOneForEachCase) {
  const Report rounds = parse_report("gbench", shown("gbench"));
  ASSERT_EQ(rounds.cases.size(), 1);
  EXPECT_EQ(rounds.cases[0].name, timed);
  EXPECT_THAT(rounds.cases[0].rounds.at(0).samples_us, ::testing::ElementsAre(8, 10, 11));
  EXPECT_EQ(rounds.device.name, "Simulated GPU");

  const std::string summary = shown("gbench-summary");
  EXPECT_THAT(parse_report("summary", summary).cases.at(0).rounds.at(0).samples_us,
              ::testing::ElementsAre(10));
  EXPECT_THAT(summary, HasSubstr(R"("caches":[])"));
}

TEST_F(Show, BmfIsInNanosecondsAndSaysWhatItLeftOut) {
  const testing::Outcome outcome = sandbox.warpgauge({"show", "r.json", "--format", "bmf"});
  EXPECT_EQ(outcome.out, "{\n  \"" + std::string(timed) +
                             R"(": {"latency":{"value":10000.0,"lower_value":8000.0,)"
                             "\"upper_value\":11000.0}}\n}\n");
  EXPECT_THAT(outcome.err, HasSubstr("left out 1 case"));
}

TEST_F(Show, GoogleBenchmarksCompareToolReadsTheExport) {
  const std::string tool = "/usr/share/benchmark/compare.py";
  if (!std::filesystem::exists(tool)) GTEST_SKIP() << "install libbenchmark-tools";
  write("slow.json", 1.5);
  sandbox.write("a.json", shown("gbench"));
  sandbox.write("b.json", shown("gbench", "slow.json"));
  const testing::Outcome outcome =
      sandbox.run({"/usr/bin/python3", tool, "--no-color", "benchmarks", "a.json", "b.json"});
  EXPECT_EQ(outcome.exit_code, 0) << outcome.err;
  EXPECT_THAT(outcome.out, AllOf(HasSubstr("+0.5000"), HasSubstr(std::string(timed) + "_pvalue")));
}

TEST_F(Show, PicturesMarkThePeakTheCacheAndRefusedLaunches) {
  const auto marked = AllOf(HasSubstr("peak 1000 GB/s"), HasSubstr("L2 4 MiB"));
  EXPECT_THAT(shown("svg"), AllOf(StartsWith("<svg xmlns="), marked));
  EXPECT_THAT(shown("html"),
              AllOf(marked, HasSubstr(">refused</td>"), HasSubstr("71.94% of the limit")));
  EXPECT_THAT(shown("markdown"), HasSubstr("| sum  2^20 | 10.00 µs | 419  42% |"));
}

TEST_F(Show, RefusesWhatWouldMisleadOrLoseTheReport) {
  write_imported("a");
  const std::string before = sandbox.read("r.json");
  const std::vector<std::pair<std::vector<std::string>, std::string>> faults{
      {{"show", "absent.json"}, "absent.json: No such file"},
      {{"show", "r.json", "--filter", "^dot"}, "matches no case"},
      {{"show", "g.json", "--format", "svg"}, "--format html"},
      {{"show", "r.json", "--out", "./r.json"}, "would be lost"}};
  for (const auto& [words, cause] : faults) {
    const testing::Outcome outcome = sandbox.warpgauge(words);
    EXPECT_EQ(outcome.exit_code, 2);
    EXPECT_THAT(outcome.err, HasSubstr(cause));
  }
  EXPECT_EQ(sandbox.read("r.json"), before);
}

}  // namespace
}  // namespace warpgauge
