#include <fmt/format.h>
#include <gmock/gmock.h>

#include "base/json/codec.hpp"
#include "report/report_json.hpp"
#include "testing/compared.hpp"
#include "testing/sandbox.hpp"

namespace warpgauge {
namespace {

using ::testing::HasSubstr;
using ::testing::StartsWith;
using testing::steady_case;

class CompareCommand : public ::testing::Test {
 protected:
  void write_rows(const std::string& file, const std::string& rows) {
    sandbox.write(file, R"({"context": {}, "benchmarks": [)" + rows + "]}");
  }

  void write_report(const std::string& file, double time_us, const std::string& driver,
                    const std::string& gpu = "Simulated GPU") {
    Report report =
        testing::made_up_report({steady_case("sum/cub/f32/n=16777216/block=auto/cold", time_us)});
    report.software.driver = driver;
    report.device.name = gpu;
    sandbox.write(file, report_to_json(report));
  }

  // The JSON verdict on two Google Benchmark files with these rows.
  Json verdict(const std::string& base, const std::string& next, int exit_code) {
    write_rows("base.json", base);
    write_rows("new.json", next);
    const auto outcome =
        sandbox.warpgauge({"compare", "base.json", "new.json", "--format", "json"});
    EXPECT_EQ(outcome.exit_code, exit_code) << outcome.out << outcome.err;
    return Json::parse(outcome.out);
  }

  testing::Sandbox sandbox;
};

std::string row(const std::string& name, const std::string& time,
                const std::string& more = R"("time_unit": "us")") {
  return fmt::format(R"({{"name": "{}", "real_time": {}, {}}})", name, time, more);
}

TEST_F(CompareCommand, NonFiniteWordsLoadAndAreNoTime) {
  for (const std::string word : {"NaN", "-Infinity", "inf", "-nan", "0", "-5"}) {
    const std::string counted = row("a", "5", R"("counter": )" + word) + ",";
    const Json cases = verdict(counted + row("b", "5"), counted + row("b", word), 4)["cases"];
    EXPECT_EQ(cases[0]["ratio"], 1.0);
    EXPECT_EQ(cases[1]["verdict"], "not_comparable");
    EXPECT_TRUE(cases[1]["ratio"].is_null());
  }
}

TEST_F(CompareCommand, RowsWithNoTimeAreLeftOut) {
  const std::string rows =
      row("a/8", "5") + R"(,{"name": "a_BigO", "big_o": "N"}, {"name": "a_RMS", "rms": 0.1})";
  EXPECT_EQ(verdict(rows, rows, 0)["cases"].size(), 1U);
}

TEST_F(CompareCommand, UnitsMayDiffer) {
  EXPECT_EQ(
      verdict(row("a", "1500"), row("a", "1.5", R"("time_unit": "ms")"), 0)["cases"][0]["ratio"],
      1.0);
}

TEST_F(CompareCommand, AggregatesAloneCompareByTheirMedian) {
  const auto rows = [](const std::string& spread) {
    return join(
        {row("a_mean", "10"), row("a_median", "10"), row("a_stddev", spread), row("a_cv", spread)},
        ",");
  };
  const Json cases = verdict(rows("1"), rows("2"), 0)["cases"];
  ASSERT_EQ(cases.size(), 1U);
  EXPECT_EQ(cases[0]["ratio"], 1.0);
}

TEST_F(CompareCommand, AnErroredRowIsBrokenAndNeverFaster) {
  const Json json = verdict(row("a", "10"), row("a", "0", R"("error_occurred": true)"), 3);
  EXPECT_EQ(json["verdict"], "broken");
  EXPECT_TRUE(json["cases"][0]["ratio"].is_null());
}

TEST_F(CompareCommand, AFilteredRunComparesWhatIsShared) {
  const Json cases = verdict(row("a", "1") + "," + row("b", "1"), row("a", "1"), 4)["cases"];
  EXPECT_EQ(cases[0]["ratio"], 1.0);
  EXPECT_EQ(cases[1]["verdict"], "missing");
  EXPECT_EQ(sandbox.warpgauge({"compare", "base.json", "new.json", "--allow-missing"}).exit_code,
            0);

  EXPECT_EQ(verdict(row("a", "1"), row("b", "1"), 4)["cases"][1]["verdict"], "new");
  EXPECT_EQ(sandbox.warpgauge({"compare", "base.json", "new.json", "--allow-missing"}).exit_code,
            4);
}

TEST_F(CompareCommand, DifferentGpusAreStatedFirst) {
  write_report("h100.json", 300, "1.0", "Simulated H100");
  write_report("h200.json", 210, "1.0", "Simulated H200");
  const auto outcome = sandbox.warpgauge({"compare", "h100.json", "h200.json"});
  EXPECT_EQ(outcome.exit_code, 0);
  EXPECT_THAT(outcome.out, StartsWith("Different GPUs: Simulated H100 against Simulated H200."));
  EXPECT_THAT(outcome.out, HasSubstr("-30.0%"));
}

TEST_F(CompareCommand, OneProcessIsWeakEvidenceAndADirectoryIsSeveral) {
  const Json json = verdict(row("a", "10"), row("a", "20"), 1);
  EXPECT_THAT(json["warnings"].dump(), HasSubstr("evidence is weak"));
  for (int process = 0; process < 5; ++process) {
    write_rows(fmt::format("old/{}.json", process), row("a", fmt::format("100.{}", process)));
    write_rows(fmt::format("new/{}.json", process), row("a", fmt::format("105.{}", process)));
  }
  EXPECT_EQ(sandbox.warpgauge({"compare", "old/0.json", "new/0.json"}).exit_code, 0);
  EXPECT_EQ(sandbox.warpgauge({"compare", "old", "new"}).exit_code, 1);
  EXPECT_EQ(sandbox.warpgauge({"compare", "old", "new", "--threshold", "10%"}).exit_code, 0);
}

TEST_F(CompareCommand, ThreeReportsGiveATableAcrossDrivers) {
  write_report("a.json", 200, "550.1");
  write_report("b.json", 200, "570.1");
  write_report("c.json", 240, "580.1");
  const auto outcome =
      sandbox.warpgauge({"compare", "a.json", "b.json", "c.json", "--out-dir", "all"});
  EXPECT_EQ(outcome.exit_code, 1);
  EXPECT_THAT(outcome.out, StartsWith("Slower: 580.1."));
  EXPECT_THAT(sandbox.read("all/verdict.md"), HasSubstr("| sum/cub | +0.0% | +20.0% (1 slower) |"));
  EXPECT_THAT(sandbox.read("all/verdict.xml"), HasSubstr(R"(tests="2" failures="1")"));
  EXPECT_EQ(Json::parse(sandbox.read("all/verdict.json"))["cases"][1]["side"], "c.json");
}

TEST_F(CompareCommand, BadInputExits2AndNamesTheCause) {
  write_report("a.json", 200, "1.0");
  for (const auto& [more, cause] : std::vector<std::pair<std::vector<std::string>, std::string>>{
           {{"absent.json"}, "absent.json"},
           {{"a.json", "--threshold", "-1"}, "--threshold"},
           {{"a.json", "--filter", "("}, "--filter"},
           {{"a.json", "--policy", "a.json"}, "unknown key"},
           {{"a.json", "--out-dir", "a.json"}, "a.json"},
       }) {
    std::vector<std::string> arguments{"compare", "a.json"};
    arguments.insert(arguments.end(), more.begin(), more.end());
    const auto outcome = sandbox.warpgauge(arguments);
    EXPECT_EQ(outcome.exit_code, 2) << cause;
    EXPECT_THAT(outcome.err, HasSubstr(cause));
  }
}

TEST_F(CompareCommand, TheVerdictNeverReplacesAnInput) {
  write_report("old/a.json", 100, "1.0");
  write_report("new.json", 100, "2.0");
  sandbox.write("policy.json", "{}");
  sandbox.write("hosts.txt", "node1\n");
  for (const char* input : {"old/a.json", "./new.json", "policy.json", "hosts.txt"}) {
    const std::string before = sandbox.read(input);
    const auto outcome = sandbox.warpgauge({"compare", "old", "new.json", "--policy", "policy.json",
                                            "--expect", "hosts.txt", "--out", input});
    EXPECT_EQ(outcome.exit_code, 2) << input;
    EXPECT_THAT(outcome.err, HasSubstr("would be lost"));
    EXPECT_EQ(sandbox.read(input), before);
  }
}

TEST_F(CompareCommand, AVerdictBesideTheReportsIsNoReport) {
  write_report("old/a.json", 100, "1.0");
  write_report("new/a.json", 200, "2.0");
  sandbox.write("hosts.txt", "node1\n");
  const auto first = sandbox.warpgauge({"compare", "old", "new", "--out-dir", "new/verdict"});
  EXPECT_EQ(first.exit_code, 1) << first.err;
  sandbox.warpgauge({"compare", "old", "new", "new", "--out-dir", "new/several"});
  sandbox.warpgauge({"compare", "old", "new", "--expect", "hosts.txt", "--out-dir", "new/fleet"});
  EXPECT_THAT(sandbox.read("new/several/verdict.json"), HasSubstr("warpgauge-comparisons"));
  EXPECT_THAT(sandbox.read("new/fleet/verdict.json"), HasSubstr("warpgauge-fleet"));
  EXPECT_EQ(sandbox.warpgauge({"compare", "old", "new"}).out, first.out);

  for (const auto& [side, cause] : {std::pair{"new/verdict", "only verdicts"},
                                    {"new/verdict/verdict.json", "a verdict, not a report"}}) {
    const auto outcome = sandbox.warpgauge({"compare", "old", side});
    EXPECT_EQ(outcome.exit_code, 2);
    EXPECT_THAT(outcome.err, HasSubstr(cause));
  }
}

TEST_F(CompareCommand, ABrokenCaseDoesNotHideASlowerOneFromTheHeadline) {
  const Json result = verdict(row("a", "10") + "," + row("b", "10"),
                              row("a", "0", R"("error_occurred": true)") + "," + row("b", "30"), 3);
  EXPECT_EQ(result.at("headline"),
            "Broken: 1 case of a. Slower: 1 case of b. 1 of 2 cases decided.");
}

}  // namespace
}  // namespace warpgauge
