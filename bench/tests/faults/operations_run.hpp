// Runs the worker of examples/operations on either device.
#pragma once

#include <gmock/gmock.h>

#include <set>

#include "report/load.hpp"
#include "testing/sandbox.hpp"

namespace warpgauge::testing {

struct OperationsRun {
  OperationsRun() { box.set_variable("WARPGAUGE_LOCK_DIR", box.path()); }

  Outcome measure(const std::string& device,
                  std::vector<std::string> words) const {  // NOLINT(modernize-use-nodiscard)
    words.insert(words.begin(),
                 {"run", "--worker", build_dir() / "tests/operations-worker", "--device", device,
                  "--rounds", "2", "--sample-ms", "0", "--blocks", "64", "--out", "r.json"});
    return box.warpgauge(words);
  }

  [[nodiscard]] Report report() const { return load_report(box.path("r.json")); }

  Sandbox box;
};

inline void expect_examples_right_and_twins_wrong(const std::string& device) {
  const OperationsRun run;
  EXPECT_EQ(run.measure(device, {"--types", "all", "--sizes", "2051,100003", "--cache", "both"})
                .exit_code,
            3);
  std::set<std::string> right;
  std::set<std::string> wrong;
  for (const CaseResult& result : run.report().cases) {
    const bool is_twin = result.id->variant == "wrong";
    EXPECT_EQ(result.status, is_twin ? Status::wrong_result : Status::ok)
        << result.name << ": " << result.reason;
    (is_twin ? wrong : right).insert(result.id->op);
  }
  EXPECT_THAT(right, ::testing::ElementsAre("dot8", "first_max", "norm", "row_sums", "saxpy"));
  EXPECT_EQ(wrong, right);
}

inline void expect_row_examples_right(const std::string& device) {
  const OperationsRun run;
  const Outcome outcome =
      run.box.warpgauge({"run", "--worker", build_dir() / "tests/rows-worker", "--device", device,
                         "--shapes", "1x100,300x33,5x4096", "--types", "all", "--rounds", "1",
                         "--sample-ms", "0", "--out", "r.json"});
  EXPECT_EQ(outcome.exit_code, 0) << outcome.out << outcome.err;
  EXPECT_THAT(outcome.out,
              ::testing::HasSubstr(device == "cpu" ? "18 cases: 18 ok" : "21 cases: 21 ok"));
}

}  // namespace warpgauge::testing
