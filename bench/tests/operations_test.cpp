// The examples of general operations, and their wrong twins, on the CPU.
#include <gmock/gmock.h>

#include "faults/operations_run.hpp"

namespace warpgauge::testing {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;
using ::testing::Not;

TEST(GeneralOperations, TheExamplesAreRightAndTheirTwinsWrong) {
  expect_examples_right_and_twins_wrong("cpu");
}

TEST(GeneralOperations, AnAxisFollowsTheSizeInNamesReportsAndTables) {
  const OperationsRun run;
  const Outcome outcome = run.measure("cpu", {"--variants", "loop", "--ops", "row_sums", "--types",
                                              "f32", "--sizes", "1024", "--axes", "cols=8..16"});
  EXPECT_THAT(outcome.out, AllOf(HasSubstr("row_sums 128×8"), HasSubstr("row_sums 64×16")));
  EXPECT_EQ(run.report().cases.at(1).name, "row_sums/loop/f32/n=1024/cols=16/block=auto/cold");
  EXPECT_EQ(run.report().cases.at(1).bytes_moved, 4 * (1024 + 64));
  EXPECT_THAT(run.box.warpgauge({"show", "r.json", "--format", "csv"}).out, HasSubstr(",cols=16"));
  EXPECT_THAT(run.measure("cpu", {"--ops", "norm", "--sizes", "8", "--axes", "cols=8"}).err,
              HasSubstr("no chosen operation has an axis 'cols'"));
  EXPECT_EQ(run.measure("cpu", {"--axes", "8"}).exit_code, 2);
}

TEST(GeneralOperations, ARunThatLeavesAKernelOutSaysWhy) {
  const OperationsRun run;
  EXPECT_THAT(run.measure("cpu", {"--preset", "quick", "--variants", "loop", "--sizes", "8"}).err,
              HasSubstr("dot8/loop is left out: it has none of these types. Use --types i8."));
  EXPECT_THAT(run.measure("cpu", {"--preset", "quick", "--ops", "norm", "--sizes", "8"}).err,
              Not(HasSubstr("left out")));
}

}  // namespace
}  // namespace warpgauge::testing
