#include <gtest/gtest.h>

#include "add/tuned_shape.hpp"
#include "base/random.hpp"

namespace warpgauge {
namespace {

constexpr DeviceInfo big_gpu{.multiprocessors = 132};

TEST(TunedAddShape, FollowsTheInputsShareOfAMultiprocessor) {
  const auto items = [](std::uint64_t kib_per_sm) {
    return choose_short_add({.size = kib_per_sm * 256 * 132, .device = big_gpu}, 4);
  };
  EXPECT_EQ(items(4), 1U);
  EXPECT_EQ(items(64), 1U);
  EXPECT_EQ(items(512), 1U);
  EXPECT_EQ(items(513), std::nullopt);
  EXPECT_EQ(choose_short_add({.size = UINT64_MAX / 8, .device = big_gpu}, 8), std::nullopt);
}

TEST(TunedAddShape, KeepsWhatTheCaseFixesAndCoversItsInputOnAnyDevice) {
  Random random(1);
  for (int trial = 0; trial < 100'000; ++trial) {
    const Problem problem{.size = 1 + random.below(2ULL << random.below(30)),
                          .block = random.below(2) * (64U << random.below(5)),
                          .grid = random.below(8) / 7,
                          .items = random.below(3),
                          .device = {.multiprocessors = 1 + random.below(300)}};
    const std::uint64_t element_bytes = 2U << random.below(3);
    const auto items = choose_short_add(problem, element_bytes);
    if (!items) continue;
    ASSERT_EQ(problem.grid, 0U);
    ASSERT_TRUE(problem.block == 0 || problem.block == short_block);
    ASSERT_TRUE(problem.items == 0 || problem.items == *items);

    const AddParts parts = cut_into_parts(*items, problem.size, element_bytes);
    const std::uint64_t words = parts.part_bytes / 16;
    const std::uint64_t rest = parts.threads - words;
    ASSERT_EQ(words % 32, 0U);
    ASSERT_EQ(*items * parts.part_bytes + rest * element_bytes, problem.size * element_bytes);
    ASSERT_LT(rest * element_bytes, 32U * 16 * *items);
    ASSERT_LT((parts.threads + short_block) * 16 * *items, 1ULL << 32U);
  }
}

}  // namespace
}  // namespace warpgauge
