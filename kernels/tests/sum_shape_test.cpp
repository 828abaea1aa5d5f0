#include "sum/tuned_shape.hpp"

#include <gmock/gmock.h>

#include "base/random.hpp"
#include "common/items.hpp"

namespace warpgauge {
namespace {

constexpr DeviceInfo large_gpu{
    .multiprocessors = 132, .max_cluster_blocks = 16, .architecture = 90};

TEST(TunedSumShape, GrowsFromOneBlockThroughAClusterToMailboxes) {
  const auto combine = [](std::uint64_t packs, const DeviceInfo& device) {
    return choose_sum_shape({.size = 4 * packs, .device = device}, 4, 1).combine;
  };
  EXPECT_EQ(combine(256, large_gpu), CombineMethod::one_block);
  EXPECT_EQ(combine(10'000, large_gpu), CombineMethod::cluster);
  EXPECT_EQ(combine(10'000, {.multiprocessors = 132}), CombineMethod::mailboxes);
  EXPECT_EQ(combine(1'000'000, large_gpu), CombineMethod::mailboxes);
}

TEST(TunedSumShape, KeepsWhatTheCaseFixes) {
  const SumShape shape = choose_sum_shape(
      {.size = 4'000'000, .block = 100, .grid = 7, .items = 2, .device = large_gpu}, 4, 2);
  EXPECT_EQ(shape.block, 100U);
  EXPECT_EQ(shape.reader_blocks, 7U);
  EXPECT_EQ(shape.items, 2U);
  EXPECT_FALSE(shape.is_short);
}

TEST(TunedSumShape, OnlyLargeBlocksGetMoreWorkersForTheLongestSums) {
  const auto reader_blocks = [](std::uint64_t block) {
    return choose_sum_shape({.size = 1U << 30U, .block = block, .device = large_gpu}, 4, 1)
        .reader_blocks;
  };
  EXPECT_EQ(reader_blocks(0), 132U * 128);
  EXPECT_EQ(reader_blocks(32), 132U * 32);
}

TEST(TunedSumShape, AHeavyFoldHasFewWorkers) {
  const auto shape = [](std::uint64_t size) {
    return choose_sum_shape({.size = size, .device = large_gpu}, 4, 1, Weight::heavy);
  };
  EXPECT_EQ(shape(1U << 20U).reader_blocks, 128U);
  EXPECT_EQ(shape(1U << 24U).reader_blocks, 131U);
  EXPECT_EQ(shape(1U << 30U).reader_blocks, 4 * 132U - 1);
}

TEST(TunedSumShape, InputsThatNearlyFillL2GetAResidentGrid) {
  const auto shape = [](std::uint64_t mib) {
    const DeviceInfo device{.multiprocessors = 132, .l2_bytes = 60U << 20U, .architecture = 90};
    return choose_sum_shape({.size = (mib << 20U) / 24, .device = device}, 2, 3);
  };
  EXPECT_TRUE(shape(30).is_short);
  EXPECT_FALSE(shape(46).is_short);
  EXPECT_LT(shape(46).reader_blocks, 132U * 4);
  EXPECT_TRUE(shape(64).is_short);
}

TEST(TunedSumShape, AnArchitectureWithNoRowGetsThePlainShapeAndSaysSo) {
  DeviceInfo device = large_gpu;
  const auto items = [&] {
    return choose_sum_shape({.size = 1U << 24U, .device = device}, 4, 1).items;
  };
  EXPECT_EQ(items(), 8U);
  EXPECT_EQ(note_on_tuning(device), "");
  device.architecture = 990;
  EXPECT_EQ(items(), 4U);
  EXPECT_THAT(note_on_tuning(device), ::testing::HasSubstr("unmeasured default shape on sm_990"));
}

TEST(TunedSumShape, EveryRowHasAKernelForEveryLoad) {
  for (const SumTuning& row : sum_tunings()) {
    EXPECT_EQ(&sum_tuning({.architecture = row.architecture}), &row);
    for (const ItemSteps& steps : {row.short_blocks, row.narrow_blocks, row.wide_blocks}) {
      EXPECT_TRUE(std::ranges::is_sorted(steps, {}, &ItemStep::most_load)) << row.architecture;
      EXPECT_EQ(steps.back().most_load, any_load) << row.architecture;
      for (const ItemStep& step : steps) {
        for (const int vectors : {1, 2, 3})
          EXPECT_TRUE(has_kernel_for_items(step.items.at(vectors - 1), most_sum_items(vectors)));
      }
    }
  }
}

// The short kernels have no loop and 32-bit indices, and only they can form a cluster.
TEST(TunedSumShape, AShortShapeCoversItsInputOnAnyDevice) {
  Random random(1);
  for (int trial = 0; trial < 100'000; ++trial) {
    const DeviceInfo device{.multiprocessors = 1 + random.below(300),
                            .max_cluster_blocks = random.below(17),
                            .l2_bytes = random.below(2ULL << random.below(27)),
                            .architecture = random.below(2) * 90};
    const Problem problem{.size = 1 + random.below(2ULL << random.below(38)),
                          .block = random.below(2) * short_block,
                          .items = random.below(3),
                          .device = device};
    const std::uint64_t width = 2U << random.below(3);
    const int vectors = 1 + static_cast<int>(random.below(3));
    const SumShape shape =
        choose_sum_shape(problem, width, vectors, static_cast<Weight>(random.below(2)));
    ASSERT_LE(shape.items, most_sum_items(vectors));
    ASSERT_EQ(shape.combine == CombineMethod::one_block, shape.reader_blocks == 1);
    if (shape.combine == CombineMethod::cluster) {
      ASSERT_TRUE(shape.is_short && shape.reader_blocks <= device.max_cluster_blocks);
    }
    if (!shape.is_short) continue;
    ASSERT_GE(shape.reader_blocks * shape.block * shape.items, problem.size / width);
    ASSERT_LT(problem.size, 1U << 31U);
  }
}

}  // namespace
}  // namespace warpgauge
