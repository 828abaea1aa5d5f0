#include "worker/cuda/timers/trace.hpp"

#include <gmock/gmock.h>

namespace warpgauge {
namespace {

using ::testing::ElementsAre;

// An earlier launch, then two cold samples of two passes each.
const std::vector<Activity> whole{{100, 200},
                                  {1000, 1100, Role::opening},
                                  {2000, 3000, Role::service},
                                  {4000, 5000},
                                  {5500, 6000},
                                  {7000, 8000, Role::service},
                                  {9000, 12'000},
                                  {9500, 10'000}};

TEST(Trace, ASampleRunsFromTheFirstStartToTheLastEnd) {
  const std::vector<Activity> reversed(whole.rbegin(), whole.rend());
  EXPECT_THAT(samples_in(reversed, {.samples = 2}, 6).value_or(Timings{}).samples_us,
              ElementsAre(2, 3));
}

TEST(Trace, AHotSampleLeavesOutItsWarmingAndTheGapsBetweenItsLaunches) {
  const std::vector<Activity> hot{
      {1, 2, Role::opening}, {1000, 9000},     {9100, 9200, Role::service},
      {10'000, 11'000},      {15'000, 18'000}, {19'000, 19'100, Role::service}};
  const Schedule schedule{.cache = Cache::hot, .launches_per_sample = 2};
  EXPECT_THAT(samples_in(hot, schedule, 5).value_or(Timings{}).samples_us, ElementsAre(2));
}

TEST(Trace, NoLostOrUntimedRecordBecomesATime) {
  for (std::size_t index = 1; index < whole.size(); ++index) {
    std::vector<Activity> damaged = whole;
    damaged[index].start_ns = 0;
    EXPECT_FALSE(samples_in(damaged, {.samples = 2}, 6)) << index;
    damaged.erase(damaged.begin() + static_cast<std::ptrdiff_t>(index));
    EXPECT_FALSE(samples_in(damaged, {.samples = 2}, 6)) << index;
  }
  EXPECT_FALSE(samples_in({}, {.samples = 2}, std::nullopt));
}

TEST(Trace, APassThatEverySampleLacksIsMissed) {
  EXPECT_FALSE(samples_in(whole, {.samples = 2}, 8));
}

}  // namespace
}  // namespace warpgauge
