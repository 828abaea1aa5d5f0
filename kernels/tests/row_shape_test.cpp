#include <gmock/gmock.h>

#include "base/random.hpp"
#include "common/row/shape.hpp"
#include "common/row/tuning.hpp"

namespace warpgauge {
namespace {

TEST(TunedRowShape, GrowsFromLanesThroughABlockAndAClusterToRereading) {
  const auto kind = [](std::uint64_t packs, std::uint64_t most_blocks) {
    return fit_row_shape({}, packs, 256, 4, most_blocks).kind;
  };
  EXPECT_EQ(kind(128, 16), TeamKind::lanes);
  EXPECT_EQ(kind(129, 16), TeamKind::block);
  EXPECT_EQ(kind(1025, 16), TeamKind::cluster);
  EXPECT_EQ(kind(65'536, 16), TeamKind::cluster);
  EXPECT_EQ(kind(65'537, 16), TeamKind::rereading_cluster);
  EXPECT_EQ(kind(8192, 1), TeamKind::block);
  EXPECT_EQ(kind(8193, 1), TeamKind::rereading_block);
}

TEST(TunedRowShape, ARowThatCannotFillTheBlockGoesToAWarp) {
  const RowShape shape = fit_row_shape({}, 128, 128, 2, 16);
  EXPECT_EQ(shape.kind, TeamKind::lanes);
  EXPECT_EQ(shape.block, 128U);
  EXPECT_EQ(fit_row_shape({}, 128, 64, 2, 16).kind, TeamKind::block);
  EXPECT_EQ(fit_row_shape({}, 129, 256, 2, 16).kind, TeamKind::block);
}

TEST(TunedRowShape, AnyShapeCoversItsRowsAndKeepsWhatTheCaseFixes) {
  Random random(1);
  for (int trial = 0; trial < 20'000; ++trial) {
    const Problem problem{.block = random.below(2) * (32U << random.below(6)),
                          .items = random.below(2) * 2 << random.below(3)};
    const std::uint64_t packs = 1 + random.below(1ULL << random.below(28));
    const std::uint64_t most_blocks = 1U << random.below(5);
    const RowShape shape =
        fit_row_shape(problem, packs, 32U << random.below(6), 2U << random.below(3), most_blocks);
    const bool is_lanes = shape.kind == TeamKind::lanes;
    const std::uint64_t team = is_lanes ? shape.lanes : shape.block * shape.blocks;
    const std::uint64_t room = team * shape.items * shape.tiles;
    ASSERT_GE(room, packs);
    ASSERT_TRUE(std::has_single_bit(room));
    ASSERT_LE(shape.blocks, most_blocks);
    ASSERT_GE(shape.items, fewest_items(shape.kind));
    ASSERT_LE(shape.items, most_items(shape.kind));
    ASSERT_GE(shape.grid(1001) * shape.block, 1001 * team);
    ASSERT_EQ(shape.block, problem.block != 0 ? problem.block
                                              : std::clamp<std::uint64_t>(shape.block, 32, 1024));
    if (problem.block == 0 && problem.items == 0) {
      ASSERT_LE(room, 2 * packs);
    }
  }
}

TEST(TunedRowShape, AMatrixTakesTheLaunchOfTheMostSimilarOne) {
  const RowTuning tuning{.multiprocessors = 100,
                         .launches = {{"softmax", 2, 1, 4096, 1},
                                      {"softmax", 2, 4096, 4096, 2},
                                      {"softmax", 2, 4096, 8192, 3},
                                      {"softmax", 4, 4096, 4096, 4},
                                      {"rmsnorm", 2, 100, 100, 5}}};
  const auto block = [&](const char* op, std::uint64_t bytes, std::uint64_t rows,
                         std::uint64_t cols, std::uint64_t multiprocessors = 100) {
    const Problem problem{.size = rows * cols,
                          .device = {.multiprocessors = multiprocessors},
                          .axes = {{{"cols", cols}}}};
    return nearest_launch(tuning, op, bytes, problem).block;
  };
  EXPECT_EQ(block("softmax", 2, 30, 4000), 1U);
  EXPECT_EQ(block("softmax", 2, 30, 4000, 10), 2U);  // as many for each multiprocessor as 300
  EXPECT_EQ(block("softmax", 2, 4096, 4104), 3U);    // which is padded to 8192
  EXPECT_EQ(block("softmax", 4, 4096, 4096), 4U);
  EXPECT_EQ(block("rmsnorm", 2, 4096, 4096), 5U);
}

}  // namespace
}  // namespace warpgauge
