// Two real runs of one build, edited into what must not pass, through the commands.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include "base/json/codec.hpp"
#include "base/random.hpp"
#include "base/text.hpp"
#include "report/figures.hpp"
#include "report/load.hpp"
#include "report/report_json.hpp"
#include "testing/made_up_report.hpp"
#include "testing/recorded_noise.hpp"
#include "testing/sandbox.hpp"

namespace warpgauge::testing {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;
using ::testing::Not;
using ::testing::StartsWith;
using Rounds = std::vector<std::size_t>;

Report slowed(Report report, double factor, std::string_view start = "",
              const Rounds& rounds = {}) {
  slow_down(report, factor, start, rounds);
  return report;
}

class EditedReports : public ::testing::Test {
 protected:
  // One of the two runs, with each round as its median and 0.2% of noise on top.
  Report real(std::size_t which) {
    static const std::array runs{load_report(source_dir() / "results/repeat/first.json"),
                                 load_report(source_dir() / "results/repeat/second.json")};
    Report report = runs.at(which % 2);
    for (CaseResult& result : report.cases) {
      const std::vector<double> times_us =
          observations_us(result, report.device, run_figures(report));
      for (RoundSamples& round : result.rounds)
        round.samples_us = {times_us[round.round] * (1 + 0.002 * standard_normal(random))};
    }
    return report;
  }

  void save(const std::string& file, const Report& report) {
    box.write(file, report_to_json(report));
  }

  std::string headline(std::vector<std::string> command, int exit_code) {
    command.insert(command.end(), {"--format", "json"});
    const Outcome outcome = box.warpgauge(command);
    EXPECT_EQ(outcome.exit_code, exit_code) << outcome.out.substr(0, 600) << outcome.err;
    return Json::parse(outcome.out)["headline"];
  }

  std::string compare(const Report& base, const Report& next, int exit_code) {
    save("a.json", base);
    save("b.json", next);
    return headline({"compare", "a.json", "b.json"}, exit_code);
  }

  std::string fleet(const std::function<Report(std::size_t, Report)>& edit, int exit_code,
                    std::size_t base_gpus = 16) {
    std::filesystem::remove_all(box.path("old"));
    for (std::size_t gpu = 0; gpu < 16; ++gpu) {
      for (const std::size_t side : {0, 1}) {
        Report report = real(side);
        report.host = fmt::format("node{}", gpu / 4);
        report.device.uuid = fmt::format("GPU-{}", gpu);
        report.software.driver = report.boot = std::to_string(580 + side);
        if (side == 1) save(fmt::format("new/{}.json", gpu), edit(gpu, report));
        if (side == 0 && gpu < base_gpus) save(fmt::format("old/{}.json", gpu), report);
      }
    }
    return headline({"compare", "old", "new", "--out-dir", "verdict"}, exit_code);
  }

  // Checks and then adds each run, as `scripts/ci history` does. Gives each check's exit code.
  std::string history(std::size_t runs, const std::function<Report(std::size_t, Report)>& edit) {
    std::filesystem::remove_all(box.path("history"));
    std::string codes;
    for (std::size_t run = 0; run < runs; ++run) {
      Report report = edit(run, real(run));
      report.started_at = fmt::format("2026-{:02}-{:02}T10:00:00Z", 1 + run / 28, 1 + run % 28);
      save("run.json", report);
      codes += std::to_string(box.warpgauge({"history", "check", "history", "run.json"}).exit_code);
      box.warpgauge({"history", "add", "history", "run.json"});
    }
    return codes;
  }

  Sandbox box;
  Random random{1};
};

TEST_F(EditedReports, APassSaysWhatItRulesOut) {
  Report next = real(1);
  next.cases.push_back(made_up_case("extra", {1, 1, 1, 1, 1}));
  EXPECT_THAT(
      compare(real(0), next, 0),
      AllOf(::testing::ContainsRegex("^No regression found. No case is more than [23]% slower"),
            HasSubstr("1 new case")));
}

TEST_F(EditedReports, WhatLooksSlowerAndIsUndecidedHasNoVerdict) {
  const auto no_verdict = AllOf(StartsWith("No verdict: "), HasSubstr("warpgauge ab"));
  EXPECT_THAT(compare(real(0), slowed(real(1), 1.2, "", {0, 1, 3}), 4), no_verdict);
  EXPECT_THAT(compare(real(0), slowed(real(1), 1.7, "", {1, 3}), 4), no_verdict);
  EXPECT_THAT(compare(slowed(real(0), 2, "", {0, 1}), slowed(real(1), 2), 4), no_verdict);
  EXPECT_THAT(compare(slowed(real(0), 1.15, "", {0}), slowed(real(1), 1.1), 4), no_verdict);
  EXPECT_THAT(compare(real(0), slowed(real(1), 1.12, "dot/tree", {0, 2, 4}), 4),
              HasSubstr("dot/tree looks about 12% slower"));
  EXPECT_THAT(compare(real(0), slowed(real(1), 1.2, "dot/tree/f32/n=67108864", {0, 2, 4}), 0),
              HasSubstr("Suspect, but undecided: dot/tree/f32/n=67108864"));
  compare(real(0), slowed(real(1), 10, "", {2}), 0);
}

TEST_F(EditedReports, OneFileASideOfGoogleBenchmarkNeedsNoTestToLookSlower) {
  const auto write = [&](const char* file, double factor) {
    Json rows;
    for (int row = 0; row < 1000; ++row) {
      const std::string name = fmt::format("BM_{}", row / 20);
      rows.push_back({{"name", name},
                      {"run_name", name},
                      {"run_type", "iteration"},
                      {"time_unit", "us"},
                      {"real_time", 100 * factor * (1 + 0.003 * standard_normal(random))}});
    }
    box.write(file, Json{{"context", Json::object()}, {"benchmarks", rows}}.dump());
  };
  write("base.json", 1);
  write("same.json", 1);
  write("slow.json", 1.25);
  headline({"compare", "base.json", "same.json"}, 0);
  EXPECT_THAT(headline({"compare", "base.json", "slow.json"}, 4), HasSubstr("50 of 50 cases"));
}

TEST_F(EditedReports, UnrealTimesAndUnfinishedRunsHaveNoVerdict) {
  EXPECT_THAT(compare(real(0), slowed(real(1), 0, "sum"), 4), HasSubstr("cannot be real (sum/"));
  EXPECT_THAT(compare(real(0), slowed(real(1), 0.01, "add/tree/f32/n=67108864"), 4),
              HasSubstr("add/tree"));
  EXPECT_THAT(compare(slowed(real(0), 0, "dot/cub"), real(1), 4), HasSubstr("dot/cub"));
  Report stopped = real(1);
  stopped.complete = false;
  EXPECT_THAT(compare(real(0), stopped, 4), HasSubstr("new side did not finish"));
  EXPECT_THAT(compare(stopped, real(0), 4), HasSubstr("base side did not finish"));
}

TEST_F(EditedReports, RunsOfOneBuildThatDisagreeOnPromisedBitsAreWrong) {
  Report other = real(1);
  other.cases[0].accuracy->result_hash = "other";
  save("a.json", real(0));
  save("b/1.json", real(1));
  save("b/2.json", other);
  EXPECT_THAT(headline({"compare", "a.json", "b"}, 3), StartsWith("Broken: 1 case of add/naive"));
}

TEST_F(EditedReports, AGpuThatCannotBeJudgedIsNamed) {
  EXPECT_THAT(fleet([](std::size_t, const Report& r) { return r; }, 0),
              HasSubstr("no case is more than"));
  const auto one = [](double factor, const Rounds& rounds) {
    return [=](std::size_t gpu, const Report& r) {
      return slowed(r, gpu == 13 ? factor : 1, "", rounds);
    };
  };
  EXPECT_THAT(fleet(one(1.2, {0, 1, 2, 3}), 4),
              AllOf(StartsWith("No verdict: "), HasSubstr("node3 GPU-13")));
  EXPECT_THAT(box.read("verdict/verdict.html"),
              Not(::testing::ContainsRegex("[1-9][0-9].[0-9]%, same")));
  EXPECT_THAT(fleet(one(1.3, {0, 1, 2}), 4), HasSubstr("1 GPU, on node3"));
  EXPECT_THAT(fleet(
                  [](std::size_t gpu, const Report& r) {
                    return slowed(r, gpu % 2 == 1 ? 1.25 : 1, "", {0, 1, 2});
                  },
                  4),
              HasSubstr("8 GPUs"));
  fleet([](std::size_t, const Report& r) { return slowed(r, 1.6, "", {1, 2}); }, 4);
  EXPECT_THAT(
      fleet([](std::size_t gpu, const Report& r) { return slowed(r, gpu > 0 ? 2 : 1); }, 4, 1),
      HasSubstr("15 of 16 GPUs have no report in the base"));
}

TEST_F(EditedReports, OddRunsDoNotBlindAHistory) {
  const auto edit = [](std::size_t run, const Report& r) {
    return run == 8 || run == 11 || run == 14 ? slowed(r, 1.5)
                                              : slowed(r, run >= 20 ? 1.3 : 1, "sum/tuned");
  };
  EXPECT_EQ(history(40, edit), "44444000100100100000" + std::string(20, '1'));
  EXPECT_THAT(box.warpgauge({"history", "show", "history"}).out,
              StartsWith("1 step in 40 runs. Slower now: "));
}

TEST_F(EditedReports, AHistoryForgetsNoStepNoCreepAndNoSlowRunOfTwo) {
  EXPECT_EQ(
      history(30, [](std::size_t run,
                     const Report& r) { return slowed(r, run >= 10 ? 1.5 : 1, "sum/tuned"); }),
      "4444400000" + std::string(20, '1'));
  EXPECT_THAT(history(44,
                      [](std::size_t run, const Report& r) {
                        return slowed(r, run >= 10 && run % 2 == 1 ? 1.5 : 1, "sum/tuned");
                      }),
              ::testing::MatchesRegex("4{5}0{5}(01)+"));
  // The fortieth run is 5% slower.
  EXPECT_THAT(history(60,
                      [](std::size_t run, const Report& r) {
                        return slowed(r,
                                      std::pow(1.0015, std::max(8.0, static_cast<double>(run)) - 8),
                                      "sum/tuned");
                      }),
              ::testing::MatchesRegex("4{5}0{10}[01]{25}1{20}"));
}

TEST_F(EditedReports, LostCasesAndUnrealTimesKeepFailingAHistory) {
  EXPECT_EQ(history(12, [](std::size_t run,
                           const Report& r) { return slowed(r, run >= 8 ? 0 : 1, "sum/tuned"); }),
            "444440004444");
  EXPECT_EQ(history(12,
                    [](std::size_t run, Report r) {
                      if (run >= 8) r.cases.resize(1);
                      return r;
                    }),
            "444440004444");
  box.warpgauge({"history", "accept", "history", "latest", "--reason", "They are gone"});
  headline({"history", "check", "history", "run.json"}, 0);
}

TEST_F(EditedReports, HealthNamesTheHostAndTheGpuAndFitsATerminal) {
  for (std::size_t gpu = 0; gpu < 24; ++gpu) {
    Report report = slowed(real(gpu), gpu == 9 ? 1.3 : 1);
    report.host = fmt::format("<node{}>.cluster.example.org", gpu / 8);
    report.device.uuid = fmt::format("GPU-{:08x}-0000-0000-0000-000000000000", gpu);
    save(fmt::format("all/{}.json", gpu), report);
  }
  EXPECT_THAT(headline({"health", "all"}, 1), StartsWith("Bad: 1 of 24 GPUs, on <node1>"));
  for (const char* command : {"health", "show"}) {
    const std::string text = box.warpgauge({command, "all"}).out;
    EXPECT_THAT(text, AllOf(HasSubstr("GPU-00000009-0000"), HasSubstr("Slower than its peers")));
    for (const std::string& line : split(text, '\n')) EXPECT_LE(line.size(), 120U) << line;
  }
  for (const char* format : {"markdown", "html", "junit"}) {
    EXPECT_THAT(box.warpgauge({"health", "all", "--format", format}).out,
                AllOf(HasSubstr("00000009"), Not(HasSubstr(" <node1>"))));
  }
  EXPECT_EQ(split(box.warpgauge({"health", "all", "--format", "csv"}).out, '\n').size(), 26U);
  box.write("hosts.txt", "absent\n");
  headline({"health", "all/0.json", "all/1.json"}, 0);
  EXPECT_THAT(headline({"health", "all/0.json", "--expect", "hosts.txt"}, 4), HasSubstr("absent"));
}

}  // namespace
}  // namespace warpgauge::testing
