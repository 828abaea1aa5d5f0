#include "fit.hpp"

#include <gmock/gmock.h>

#include "base/errors.hpp"
#include "base/files.hpp"
#include "base/random.hpp"
#include "report/report_json.hpp"
#include "testing/made_up_report.hpp"
#include "testing/sandbox.hpp"

namespace warpgauge::retune {
namespace {

using ::testing::HasSubstr;
using ::testing::ThrowsMessage;

constexpr std::uint64_t multiprocessors = 108;

// The made-up GPU likes one item up to 2^20 and then four, or two for dot3; and blocks of 1024
// from 2^25. Any other choice costs 5%, and noise moves a time by up to 0.4%.
std::uint64_t liked_items(int vectors, std::uint64_t size) {
  if (size <= 1U << 20U) return 1;
  return vectors == 3 ? 2 : 4;
}

std::uint64_t liked_block(std::uint64_t size) { return size >= 1U << 25U ? 1024 : 256; }

Report made_up_sweep(double penalty = 1.05) {
  Random random(1);
  std::vector<CaseResult> cases;
  for (const auto& [op, vectors] : {std::pair{"sum", 1}, {"dot", 2}, {"dot3", 3}}) {
    for (std::uint64_t size = 1U << 16U; size <= 1U << 28U; size *= 2) {
      for (const std::uint64_t block : {128, 256, 512, 1024}) {
        for (const std::uint64_t items : {1, 2, 4}) {
          const double time_us = 1e4 * (items == liked_items(vectors, size) ? 1 : penalty) *
                                 (block == liked_block(size) ? 1 : penalty) *
                                 (1 + static_cast<double>(random.below(5)) / 1000);
          cases.push_back(testing::made_up_case(
              case_name({op, "tuned", Type::f32, size, block, automatic, items}), {time_us}));
        }
      }
    }
  }
  Report report = testing::made_up_report(cases);
  report.device.compute_capability = "8.0";
  report.device.multiprocessors = multiprocessors;
  return report;
}

TEST(Retune, ARowGivesEachSizeTheShapeThatWasFastest) {
  const SumTuning row = fit_tuning(made_up_sweep());
  EXPECT_EQ(row.architecture, 80U);
  EXPECT_EQ(row.short_blocks.size(), 2U);
  for (std::uint64_t size = 1U << 16U; size <= 1U << 30U; size *= 2) {
    const bool is_wide = load_of(size / 4, short_block, multiprocessors) > row.most_short_load;
    const std::uint64_t block = is_wide ? row.wide_block : short_block;
    EXPECT_EQ(block, liked_block(size)) << size;
    for (const int vectors : {1, 2, 3}) {
      EXPECT_EQ(items_at(is_wide ? row.wide_blocks : row.short_blocks,
                         load_of(size / 4, block, multiprocessors), vectors),
                liked_items(vectors, size))
          << size;
    }
  }
}

TEST(Retune, NoiseMakesNoSteps) {
  const SumTuning row = fit_tuning(made_up_sweep(1));
  EXPECT_EQ(row.most_short_load, any_load);
  for (const ItemSteps& steps : {row.short_blocks, row.narrow_blocks, row.wide_blocks})
    EXPECT_EQ(steps.size(), 1U);
}

TEST(Retune, RefusesASweepThatIsPartialOrHasAFailure) {
  Report sweep = made_up_sweep();
  const auto fit = [&] { return fit_tuning(sweep); };
  std::erase_if(sweep.cases, [](const CaseResult& each) { return each.name.starts_with("dot3"); });
  EXPECT_THAT(fit, ThrowsMessage<InputError>(HasSubstr("no time for dot3/tuned/f32")));
  sweep.cases.front().status = Status::wrong_result;
  EXPECT_THAT(fit, ThrowsMessage<InputError>(HasSubstr("items=1/cold failed")));
  sweep.cases.clear();
  EXPECT_THAT(fit, ThrowsMessage<InputError>(HasSubstr("no sweep")));
  sweep.device.kind = Backend::cpu;
  EXPECT_THAT(fit, ThrowsMessage<InputError>(HasSubstr("from a GPU")));
}

TEST(Retune, TheProgramAddsOneRowAndKeepsTheOthersAsTheyAre) {
  const testing::Sandbox sandbox;
  Report sweep = made_up_sweep();
  sweep.device.compute_capability = "99.0";
  sweep.device.name = "Simulated \"GPU\"";
  sandbox.write("sweep.json", report_to_json(sweep));
  const testing::Outcome outcome =
      sandbox.run({testing::build_dir() / "bin/warpgauge-retune", "sweep.json", "."});
  ASSERT_EQ(outcome.exit_code, 0) << outcome.err;
  EXPECT_THAT(sandbox.read("sum/tunings.inc"),
              ::testing::StartsWith(read_file(testing::source_dir() / "kernels/sum/tunings.inc") +
                                    "{.architecture = 990,\n"
                                    R"( .measured_on = "Simulated \"GPU\"",)"));
}

TEST(Retune, TheProgramNeverWritesOverItsSweep) {
  const testing::Sandbox sandbox;
  const std::string sweep = report_to_json(made_up_sweep());
  sandbox.write("sum/tunings.inc", sweep);
  const testing::Outcome outcome =
      sandbox.run({testing::build_dir() / "bin/warpgauge-retune", "sum/tunings.inc", "."});
  EXPECT_THAT(outcome.err, HasSubstr("would be lost"));
  EXPECT_EQ(sandbox.read("sum/tunings.inc"), sweep);
}

TEST(Retune, EachMatrixGetsItsFastestLaunch) {
  Report sweep = made_up_sweep();
  sweep.device.compute_capability = "99.0";
  sweep.cases.clear();
  for (const std::string op : {"layernorm", "rmsnorm", "softmax", "rowsum"}) {
    EXPECT_THAT([&] { fit_row_tuning(sweep); },
                ThrowsMessage<InputError>(HasSubstr(op == "softmax" ? "rowsum" : op)));
    for (const auto& [launch, time_us] : {std::pair{"n=4096/cols=4096/block=128/items=4", 3e3},
                                          {"n=4096/cols=4096/block=256/items=2", 2e3},
                                          {"n=4096/cols=4096/block=auto", 1e3},
                                          {"n=8192/cols=4096/block=128/items=4", 4e3},
                                          {"n=8192/cols=4096/block=256/items=2", 5e3}})
      sweep.cases.push_back(
          testing::made_up_case(op + "/tuned/f16/" + launch + "/cold", {time_us}));
  }
  const testing::Sandbox sandbox;
  sandbox.write("sweep.json", report_to_json(sweep));
  const testing::Outcome outcome =
      sandbox.run({testing::build_dir() / "bin/warpgauge-retune", "sweep.json", "."});
  ASSERT_EQ(outcome.exit_code, 0) << outcome.err;
  EXPECT_THAT(sandbox.read("common/row/tunings.inc"),
              ::testing::AllOf(::testing::StartsWith(read_file(testing::source_dir() /
                                                               "kernels/common/row/tunings.inc")),
                               ::testing::EndsWith("  {\"softmax\", 2,       1,   4096,  256, 2},\n"
                                                   "  {\"softmax\", 2,       2,   4096,  128, 4},\n"
                                                   "}},\n")));
}

}  // namespace
}  // namespace warpgauge::retune
