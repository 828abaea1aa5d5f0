// Runs the command with the faulty worker.
#pragma once

#include <gmock/gmock.h>

#include <string>
#include <vector>

#include "report/load.hpp"
#include "testing/sandbox.hpp"

namespace warpgauge::testing {

struct FaultyRun {
  // A flag's value is the one given here, or else a small default.
  [[nodiscard]] std::vector<std::string> command(std::map<std::string, std::string> flags) const {
    flags.insert({{"--worker", (build_dir() / "tests" / "faulty-worker").string()},
                  {"--device", device},
                  {"--ops", "sum"},
                  {"--types", "i32"},
                  {"--sizes", "100"},
                  {"--blocks", "32,64,auto"},
                  {"--cache", "hot"},
                  {"--rounds", "1"},
                  {"--sample-ms", "0"},
                  {"--out", "report.json"}});
    std::vector<std::string> words{"run"};
    for (const auto& [flag, value] : flags) words.insert(words.end(), {flag, value});
    return words;
  }

  void run(const std::map<std::string, std::string>& flags) {
    outcome = box.warpgauge(command(flags));
    report = load_report(box.path("report.json"));
  }

  [[nodiscard]] std::vector<CaseResult> of(const std::string& variant) const {
    std::vector<CaseResult> results = report.cases;
    std::erase_if(results, [&](const CaseResult& result) {
      return result.id.value_or(CaseId{}).variant != variant;
    });
    return results;
  }

  void expect_status(const std::string& variant, std::string_view status,
                     const std::string& reason = "") const {
    const std::vector<CaseResult> results = of(variant);
    EXPECT_FALSE(results.empty()) << variant;
    for (const CaseResult& result : results) {
      EXPECT_EQ(name_of(result.status), status) << result.name << ": " << result.reason;
      EXPECT_THAT(result.reason, ::testing::HasSubstr(reason)) << result.name;
    }
  }

  // The faulty variant gets its status, and the cases around it, in the shuffled order, still run.
  void expect_one_lost(const std::string& op, const std::string& variant, std::string_view status,
                       const std::string& reason, int exit_code = 3,
                       const std::string& timeout = "30") {
    run({{"--ops", op}, {"--variants", "naive,tree,tuned," + variant}, {"--timeout", timeout}});
    EXPECT_EQ(outcome.exit_code, exit_code) << outcome.err;
    EXPECT_TRUE(report.complete);
    expect_status(variant, status, reason);
    for (const char* bystander : {"naive", "tree", "tuned"}) expect_status(bystander, "ok");
  }

  std::string device;
  Sandbox box;
  Outcome outcome;
  Report report;
};

}  // namespace warpgauge::testing
