// What `compare` and `show` make of files that are doubled, linked, doubtful or from other tools.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include "base/json/codec.hpp"
#include "report/load.hpp"
#include "report/report_json.hpp"
#include "testing/compared.hpp"
#include "testing/sandbox.hpp"

namespace warpgauge {
namespace {

namespace fs = std::filesystem;
using ::testing::AllOf;
using ::testing::HasSubstr;
using ::testing::StartsWith;
using testing::steady_case;

constexpr const char* large = "sum/cub/f32/n=67108864/block=auto/cold";

class Evidence : public ::testing::Test {
 protected:
  void write(const std::string& file, const Report& report) {
    sandbox.write(file, report_to_json(report));
  }

  // One NVBench state, with these summaries' values by tag.
  void write_state(const std::string& file, const std::map<std::string, double>& values,
                   int device = 0, const std::string& program = "bench") {
    Json state{{"name", fmt::format("Device={} N=8", device)}, {"device", device}};
    for (const auto& [tag, value] : values)
      state["summaries"].push_back(
          {{"tag", tag}, {"data", {{{"name", "value"}, {"value", value}}}}});
    Json json{{"devices", {{{"id", device}, {"name", "Simulated GPU"}}}},
              {"benchmarks", {{{"name", "base"}, {"states", {state}}}}}};
    json["meta"] = {{"version", {{"json", {{"major", 1}}}}}, {"argv", {"./" + program}}};
    sandbox.write(file, json.dump());
  }

  Json verdict(const std::string& base, const std::string& next, int exit_code) {
    const auto outcome = sandbox.warpgauge({"compare", base, next, "--format", "json"});
    EXPECT_EQ(outcome.exit_code, exit_code) << outcome.out << outcome.err;
    return Json::parse(outcome.out);
  }

  testing::Sandbox sandbox;
  const std::string mean = "nv/cold/time/gpu/mean";
};

TEST_F(Evidence, ARunCountsOnceAndOnOneSide) {
  for (const char* copy : {"a", "b", "c"}) {
    write_state(fmt::format("old/{}.json", copy), {{mean, 100e-6}});
    write_state(fmt::format("old/new/{}.json", copy), {{mean, 110e-6}});
  }
  const Json json = verdict("old", "old/new", 4);
  EXPECT_EQ(json["base"]["reports"], 1);
  EXPECT_NEAR(json["cases"][0]["ratio"].get<double>(), 1.1, 1e-9);
  EXPECT_THAT(json["warnings"].dump(), HasSubstr("counts once"));
  EXPECT_THAT(json["headline"], HasSubstr("1 of 1 case looks about 10% slower"));
  EXPECT_THAT(verdict("old", "old", 0)["warnings"].dump(), HasSubstr("on both sides"));
}

TEST_F(Evidence, ALinkedFolderIsReadOnceEvenInALoop) {
  write("old.json", testing::made_up_report({steady_case("x", 9)}));
  write("new/a.json", testing::made_up_report({steady_case("x", 9.01)}));
  write("elsewhere/b.json",
        testing::made_up_report({testing::made_up_failure("x", Status::wrong_result, "no")}));
  fs::create_directory_symlink("../elsewhere", sandbox.path("new/linked"));
  fs::create_directory_symlink("../new", sandbox.path("elsewhere/back"));
  EXPECT_EQ(verdict("old.json", "new", 3)["new"]["reports"], 2);
  fs::remove_all(sandbox.path("elsewhere"));
  EXPECT_THAT(sandbox.warpgauge({"compare", "old.json", "new"}).err,
              HasSubstr("new/linked is a link to nothing"));
}

TEST_F(Evidence, ATimeBeyondThePeakIsNoSpeedUp) {
  write("old.json", testing::made_up_report({steady_case(large, 300)}));
  write("new.json", testing::made_up_report({steady_case(large, 30)}));
  EXPECT_EQ(verdict("old.json", "new.json", 4)["cases"][0]["verdict"], "not_comparable");
  EXPECT_THAT(sandbox.warpgauge({"show", "new.json"}).out, HasSubstr("no real time"));
}

TEST_F(Evidence, MostCasesWithoutATimeLeaveNoVerdict) {
  const auto stopped = [](const char* name) {
    return testing::made_up_failure(name, Status::not_run, "stopped");
  };
  write("old.json", testing::made_up_report({steady_case("a", 9), stopped("b"), stopped("c")}));
  write("one.json", testing::made_up_report({steady_case("a", 9.01)}));
  write("new.json",
        testing::made_up_report({steady_case("a", 9), steady_case("b", 90), steady_case("c", 90)}));
  verdict("old.json", "new.json", 4);
  verdict("one.json", "new.json", 0);
}

TEST_F(Evidence, DoubtfulConditionsAreSaidInEveryView) {
  Report report = testing::made_up_report({steady_case(large, 300)});
  report.conditions = {{.other_processes = 1}};
  report.cases[0].rounds[0].gated = false;
  report.cases[0].rounds[1].throttled = true;
  write("a.json", report);
  const auto says_all =
      AllOf(HasSubstr("other processes"), HasSubstr("ungated"), HasSubstr("throttled"));
  for (const char* format : {"text", "markdown", "html"}) {
    EXPECT_THAT(sandbox.warpgauge({"show", "a.json", "--format", format}).out, says_all);
    EXPECT_THAT(sandbox.warpgauge({"compare", "a.json", "a.json", "--format", format}).out,
                says_all);
  }
}

TEST_F(Evidence, MediansOnACoarseGridGiveWayToTheMeans) {
  const std::string median = "nv/cold/time/gpu/median";
  write_state("a.json", {{mean, 6.63e-6}, {median, 6.144e-6}});
  write_state("b.json", {{mean, 6.683e-6}, {median, 7.168e-6}});
  write_state("c.json", {{mean, 6.15e-6}, {median, 6.144e-6}});
  EXPECT_NEAR(verdict("a.json", "b.json", 0)["cases"][0]["ratio"].get<double>(), 1.008, 1e-3);
  const Json json = verdict("c.json", "a.json", 0);
  EXPECT_NEAR(json["cases"][0]["ratio"].get<double>(), 1.078, 1e-3);
  EXPECT_EQ(json["cases"][0]["verdict"], "undecided");
}

TEST_F(Evidence, OtherToolsTimersSettingsAndWorkAreHeeded) {
  const auto compared = [&](const char* base, const char* next, int exit_code) {
    const fs::path folder = testing::source_dir() / "bench/tests/imports";
    return verdict(folder / base, folder / next, exit_code);
  };
  EXPECT_THAT(compared("timer-cupti.json", "timer-events.json", 0)["headline"],
              StartsWith("Different timers"));
  EXPECT_EQ(compared("repeats-code.json", "repeats-flag.json", 1)["cases"].size(), 1U);
  EXPECT_THAT(compared("work-old.json", "work-new.json", 1)["findings"][0]["reason"],
              ::testing::ContainsRegex("work changed .* GB/s became 12.5 GB/s"));
}

TEST_F(Evidence, ACardAboveItsNominalClockIsHeldToItsOwnCopies) {
  Report report = testing::made_up_report({steady_case(large, 200)});
  write("nominal.json", report);
  report.conditions = {{.copy_gb_per_s = 1250}};
  write("raised.json", report);
  verdict("nominal.json", "nominal.json", 4);
  verdict("raised.json", "raised.json", 0);
  EXPECT_THAT(sandbox.warpgauge({"show", "raised.json", "--format", "md"}).out, StartsWith("## "));
}

TEST_F(Evidence, ProgramsStayApartAndAGpusIndexDoesNotMatter) {
  for (const char* program : {"scan", "reduce"}) {
    write_state(fmt::format("old/{}.json", program), {{mean, 100e-6}}, 4, program);
    write_state(fmt::format("new/{}.json", program), {{mean, *program == 's' ? 101e-6 : 200e-6}}, 0,
                program);
  }
  const Json json = verdict("old", "new", 1);
  EXPECT_EQ(json["cases"].size(), 2);
  EXPECT_EQ(json["findings"][0]["kernel"], "reduce:base");
}

TEST_F(Evidence, MediansAreComparedWhereBothSidesHaveThem) {
  const std::string median = "nv/cold/time/gpu/median";
  write_state("old.json", {{mean, 10e-6}, {median, 9e-6}});
  write_state("new.json", {{mean, 20e-6}, {median, 9e-6}});
  write_state("older.json", {{mean, 10e-6}});
  verdict("old.json", "new.json", 0);
  verdict("older.json", "new.json", 1);
}

TEST_F(Evidence, AStateOnTheCpuHasNoGpuTimersStep) {
  for (int run = 0; run < 5; ++run) {
    for (const auto& [side, seconds] : {std::pair{"old", 100e-9}, {"new", 112e-9}}) {
      write_state(fmt::format("{}/{}.json", side, run),
                  {{"nv/cpu_only/time/cpu/mean", seconds + run * 1e-10},
                   {"nv/cpu_only/bw/global/bytes_per_second", 8e9}});
    }
  }
  verdict("old", "new", 1);
  EXPECT_EQ(load_report(sandbox.path("old/0.json")).cases[0].bytes_moved, 800);
}

TEST_F(Evidence, WhatTheFilesRecordIsListedWhenItDiffers) {
  for (const char* side : {"4", "32"}) {
    sandbox.write(
        side,
        fmt::format(
            R"({{"context": {{"num_cpus": {0}, "kernel": "6.{0}"}}, "benchmarks": [{{"name": "a", "real_time": 5}}]}})",
            side));
    Report report = testing::made_up_report({steady_case("a", 9)});
    report.options = {{"sample-ms", side}};
    write(std::string(side) + ".json", report);
  }
  EXPECT_THAT(verdict("4", "32", 0)["differences"].dump(),
              AllOf(HasSubstr("CPUs"), HasSubstr("6.32")));
  EXPECT_THAT(verdict("4.json", "32.json", 0)["differences"].dump(), HasSubstr("--sample-ms"));
}

TEST_F(Evidence, AnotherCardHasAnAllowance) {
  const fs::path files = testing::source_dir() / "bench/tests/release/files";
  EXPECT_EQ(verdict(files / "h200.json", files / "h200-other-card.json", 0)["allowance"]["reason"],
            "another card");
}

TEST_F(Evidence, AcrossTimersOnlyWhatTheTimersCannotExplainIsAChange) {
  const auto write_pair = [&](const std::string& file, Timer timer, double short_us,
                              double long_us) {
    Report report = testing::made_up_report(
        {steady_case("sum/cub/f32/n=1024/block=auto/cold", short_us), steady_case(large, long_us)});
    report.timer = timer;
    write(file, report);
  };
  write_pair("events.json", Timer::events, 5.5, 305);
  write_pair("kernel.json", Timer::kernel, 2.5, 300);
  write_pair("slow.json", Timer::kernel, 2.5, 360);
  for (const Json& json :
       {verdict("events.json", "kernel.json", 0), verdict("kernel.json", "events.json", 0)}) {
    EXPECT_THAT(json["headline"], StartsWith("Different timers"));
    EXPECT_EQ(json["counts"]["undecided"], 2);
  }
  verdict("events.json", "slow.json", 1);
}

TEST_F(Evidence, TiedBlocksAreShownAndThePickIgnoresTheirOrder) {
  for (const double lead_us : {-0.5, 0.5}) {
    std::vector<CaseResult> cases;
    for (const auto& [block, time_us] :
         {std::pair{64, 100 + lead_us}, {128, 100 - lead_us}, {256, 110.0}})
      cases.push_back(
          steady_case(fmt::format("sum/tree/f32/n=1024/block={}/cold", block), time_us));
    write("a.json", testing::made_up_report(cases));
    EXPECT_THAT(sandbox.warpgauge({"show", "a.json"}).out, HasSubstr("128  64 128\n"));
  }
}

}  // namespace
}  // namespace warpgauge
