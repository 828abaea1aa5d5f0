// Row operations as a user meets them: shapes, --bits, edge cases and the examples.
#include <gmock/gmock.h>

#include <csignal>
#include <thread>

#include "faults/faulty_run.hpp"
#include "faults/operations_run.hpp"

namespace warpgauge::testing {
namespace {

using ::testing::AllOf;
using ::testing::ContainsRegex;
using ::testing::HasSubstr;
using ::testing::Not;

Outcome list_on_cpu(std::vector<std::string> words) {
  words.insert(words.begin(), {"list", "--device", "cpu"});
  return Sandbox().warpgauge(words);
}

std::vector<std::string> row_sum_command(const FaultyRun& faulty, const std::string& variant,
                                         const std::string& type, const std::string& flag,
                                         const std::string& out = "report.json") {
  std::vector<std::string> words = faulty.command({{"--ops", "rowsum"},
                                                   {"--variants", variant},
                                                   {"--types", type},
                                                   {"--shapes", "4x64"},
                                                   {"--rounds", "2"},
                                                   {"--out", out}});
  if (!flag.empty()) words.push_back(flag);
  return words;
}

TEST(Shapes, AreReadAsPeopleWriteThem) {
  for (const char* shape : {"4096x5120", "4096X5120", "4096×5120", "2^12x5120", " 4096 x 5Ki"}) {
    EXPECT_EQ(list_on_cpu({"--ops", "softmax", "--types", "bf16", "--shapes", shape}).out,
              "softmax/naive/bf16/n=20971520/cols=5120/block=auto/cold\n");
  }
  for (const char* shape : {"0x5", "5x0", "4096", "1x2x3", "x", "2^40x2^40", "2^70x1", "1.5x2"}) {
    const Outcome outcome = list_on_cpu({"--shapes", shape});
    EXPECT_EQ(outcome.exit_code, 2);
    EXPECT_THAT(outcome.err, AllOf(HasSubstr(shape), HasSubstr("like 4096x5120")));
  }
}

TEST(Shapes, ChooseTheRowOperations) {
  EXPECT_THAT(list_on_cpu({"--shapes", "2x3"}).out,
              AllOf(HasSubstr("softmax"), HasSubstr("rmsnorm"), HasSubstr("layernorm"),
                    Not(HasSubstr("sum"))));
  EXPECT_THAT(list_on_cpu({"--preset", "rows", "--ops", "rowsum"}).out,
              HasSubstr("/n=150771/cols=50257/"));
  EXPECT_THAT(list_on_cpu({"--ops", "softmax", "--sizes", "10", "--axes", "cols=4"}).out,
              HasSubstr("/n=12/cols=4/"));
  EXPECT_THAT(list_on_cpu({"--ops", "sum", "--shapes", "2x3"}).err,
              HasSubstr("--shapes has no effect"));
  EXPECT_THAT(list_on_cpu({}).out, Not(HasSubstr("softmax")));
}

TEST(Shapes, NameTheRowsOfTablesAndTheTicksOfCharts) {
  FaultyRun faulty{"cpu"};
  faulty.run({{"--ops", "rowsum"},
              {"--variants", "fickle"},
              {"--types", "f32"},
              {"--shapes", "4x64,3x7"}});
  EXPECT_THAT(faulty.outcome.out, AllOf(HasSubstr("rowsum 4×64"), HasSubstr("rowsum 3×7")));
  EXPECT_THAT(faulty.box.warpgauge({"show", "report.json", "--format", "svg"}).out,
              AllOf(HasSubstr(">4×64</text>"), HasSubstr(">3×7</text>")));
}

TEST(Shapes, TheExampleRowOperationsAreRight) { expect_row_examples_right("cpu"); }

TEST(Bits, AThresholdIsNamedAndALostPropertyIsTold) {
  FaultyRun faulty{"cpu"};
  const Outcome before =
      faulty.box.warpgauge(row_sum_command(faulty, "fickle", "f32", "--bits", "a.json"));
  EXPECT_THAT(before.out,
              AllOf(ContainsRegex("rowsum/fickle f32( +same){5}"), HasSubstr("does not prove")));
  faulty.box.set_variable("BACKWARDS_FROM", "300");
  const Outcome after =
      faulty.box.warpgauge(row_sum_command(faulty, "fickle", "f32", "--bits", "b.json"));
  EXPECT_EQ(after.exit_code, 0);
  EXPECT_THAT(after.out, HasSubstr("differs from 300 rows"));
  EXPECT_THAT(faulty.box.warpgauge({"compare", "a.json", "b.json"}).out,
              AllOf(HasSubstr("Less stable bits"), HasSubstr("4×64"),
                    HasSubstr("depend on the number of rows")));
  EXPECT_THAT(faulty.box.warpgauge({"compare", "b.json", "a.json"}).out,
              Not(HasSubstr("Less stable")));
}

TEST(Bits, APromiseIsCheckedWithoutTheFlag) {
  for (const auto& [from, reason] :
       {std::pair{"300", "differs from 300 rows"}, {"0", "in another process"}}) {
    FaultyRun faulty{"cpu"};
    faulty.box.set_variable("BACKWARDS_FROM", from);
    const Outcome outcome = faulty.box.warpgauge(row_sum_command(faulty, "promising", "f32", ""));
    EXPECT_EQ(outcome.exit_code, 3);
    EXPECT_THAT(outcome.out, HasSubstr(reason));
  }
}

TEST(Bits, AnotherProcessIsComparedToo) {
  FaultyRun faulty{"cpu"};
  faulty.box.set_variable("BACKWARDS_FROM", "0");
  EXPECT_THAT(faulty.box.warpgauge(row_sum_command(faulty, "fickle", "f32", "--bits")).out,
              ContainsRegex("f32 +same +differs at 4×64 +same"));
}

TEST(RowEdgeCases, VaryTheWidth) {
  const FaultyRun faulty{"cpu"};
  EXPECT_EQ(faulty.box.warpgauge(row_sum_command(faulty, "loses_tails", "i32", "")).exit_code, 0);
  EXPECT_THAT(
      faulty.box.warpgauge(row_sum_command(faulty, "loses_tails", "i32", "--edge-cases")).out,
      AllOf(HasSubstr("Cannot take a shape of 37×1"), HasSubstr("at sums[row 0]")));
}

TEST(RowEdgeCases, AnInterruptKeepsTheirFindings) {
  FaultyRun faulty{"cpu"};
  const pid_t run =
      faulty.box.start_warpgauge(row_sum_command(faulty, "stalls", "i32", "--edge-cases"));
  while (!std::filesystem::exists(faulty.box.path("stalled")))
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
  ::kill(run, SIGINT);
  EXPECT_THAT(faulty.box.finish(run).out, HasSubstr("Cannot take a shape of 37×1"));
  faulty.report = load_report(faulty.box.path("report.json"));
  faulty.expect_status("stalls", "wrong_result");
}

}  // namespace
}  // namespace warpgauge::testing
