#include "worker/driver/driver_bench.hpp"

#include <gmock/gmock.h>
#include <sched.h>

#include <chrono>
#include <set>
#include <thread>

namespace warpgauge {
namespace {

cpu_set_t allowed_processors() {
  cpu_set_t allowed{};
  ::sched_getaffinity(0, sizeof allowed, &allowed);
  return allowed;
}

TEST(SampleCost, KeepsTheQuickestProcessorsSamplesAndFreesTheThread) {
  const cpu_set_t before = allowed_processors();
  std::set<int> visited;
  int calls = 0;
  const auto call = [&] {
    if (calls++ > 0) visited.insert(::sched_getcpu());
    std::this_thread::sleep_for(std::chrono::milliseconds(calls == 4 ? 1 : 50));
  };
  EXPECT_THAT(sample_cost({call, [] {}}, 0), ::testing::ElementsAre(::testing::Lt(50'000)));
  EXPECT_EQ(static_cast<int>(visited.size()), std::min(CPU_COUNT(&before), 6));
  const cpu_set_t after = allowed_processors();
  EXPECT_TRUE(CPU_EQUAL(&before, &after));
}

}  // namespace
}  // namespace warpgauge
