// Both timers, against work whose duration or whose place in the cache is known.
#include <gtest/gtest.h>

#include "stats/statistics.hpp"
#include "testing/gpu.hpp"
#include "warpgauge/cuda.cuh"
#include "worker/cuda/cuda_device.hpp"
#include "worker/cuda/handles.hpp"

namespace warpgauge::testing {
namespace {

__device__ std::uint64_t now_ns() {
  std::uint64_t time = 0;
  asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(time));
  return time;
}

__global__ void wait_for(std::uint64_t duration_ns) {
  for (const std::uint64_t start = now_ns(); now_ns() - start < duration_ns;) {
  }
}

constexpr std::uint64_t walk_bytes = 256U << 10U;

// Each load of a zero decides the next one's address, so the time is that of the level which has
// them.
__global__ void walk(std::uint32_t* zeros) {
  std::uint32_t at = 0;
  while (at < walk_bytes / 4) at += 128 + *static_cast<volatile std::uint32_t*>(zeros + at);
}

class Timers : public ::testing::TestWithParam<Timer> {
 protected:
  void SetUp() override {
    if (!has_gpu()) GTEST_SKIP() << "no GPU";
    device = open_cuda_device(0, GetParam());
    stream = static_cast<cudaStream_t>(device->stream());
  }

  double time_us(const Work& launch, Schedule schedule = {}) {
    schedule.samples = 9;
    device->run(launch);
    return median(device->time(launch, schedule).samples_us);
  }

  Work walker() {
    std::byte* const data = device->reserve(walk_bytes);
    device->fill({{data, walk_bytes / 4, {Type::i32}}});
    zeros = reinterpret_cast<std::uint32_t*>(data);
    return [this] { walk<<<1, 1, 0, stream>>>(zeros); };
  }

  std::unique_ptr<Device> device;
  cudaStream_t stream = nullptr;
  std::uint32_t* zeros = nullptr;
};

TEST_P(Timers, ReadAKnownDuration) {
  const Work one = [&] { wait_for<<<1, 1, 0, stream>>>(500'000); };
  const Work two = [&] { one(), one(); };
  const Work on_the_default_stream = [] { wait_for<<<1, 1>>>(500'000); };
  EXPECT_NEAR(time_us(one), 504, 6);
  EXPECT_NEAR(time_us(one, {.cache = Cache::hot, .launches_per_sample = 8}), 504, 6);
  EXPECT_NEAR(time_us(two, {.passes_per_launch = 2}), 1008, 12);
  EXPECT_NEAR(time_us(on_the_default_stream, {.capturable = false}), 512, 14);
}

TEST_P(Timers, IncludeWorkOnAForkedStream) {
  const Stream side = make_stream();
  const Event fork = make_event();
  const Event join = make_event();
  const Work launch = [&] {
    check_cuda(cudaEventRecord(fork.get(), stream));
    check_cuda(cudaStreamWaitEvent(side.get(), fork.get()));
    wait_for<<<1, 1, 0, stream>>>(300'000);
    wait_for<<<1, 1, 0, side.get()>>>(500'000);
    check_cuda(cudaEventRecord(join.get(), side.get()));
    check_cuda(cudaStreamWaitEvent(stream, join.get()));
  };
  EXPECT_NEAR(time_us(launch, {.passes_per_launch = 6}), 512, 14);
}

TEST_P(Timers, ColdReallyEvicts) {
  const Work launch = walker();
  EXPECT_GT(time_us(launch), 1.4 * time_us(launch, {.cache = Cache::hot}));
}

TEST_P(Timers, ColdEvictsWhatAKernelPins) {
  int room_bytes = 0;
  check_cuda(cudaDeviceGetAttribute(&room_bytes, cudaDevAttrMaxPersistingL2CacheSize, 0));
  if (room_bytes == 0) GTEST_SKIP() << "this GPU cannot pin lines in L2";
  const Work plain = walker();
  const double cold_us = time_us(plain);

  cudaStreamAttrValue window{};
  window.accessPolicyWindow = {zeros, walk_bytes, 1, cudaAccessPropertyPersisting,
                               cudaAccessPropertyStreaming};
  const Work pinning = [&] {
    check_cuda(cudaDeviceSetLimit(cudaLimitPersistingL2CacheSize, room_bytes));
    check_cuda(cudaStreamSetAttribute(stream, cudaStreamAttributeAccessPolicyWindow, &window));
    plain();
  };
  device->run(pinning);
  EXPECT_GT(time_us(plain), 0.9 * cold_us) << "pinned beforehand";
  const bool capturable = device->capture(pinning).value_or(Capture{}).replay != nullptr;
  EXPECT_GT(time_us(pinning, {.capturable = capturable}), 0.9 * cold_us) << "pinned by each launch";
  EXPECT_GT(time_us(walker()), 0.9 * cold_us) << "a later case";

  cudaLaunchAttribute own{.id = cudaLaunchAttributeAccessPolicyWindow};
  own.val.accessPolicyWindow = window.accessPolicyWindow;
  const cudaLaunchConfig_t config{1, 1, 0, stream, &own, 1};
  const Work carrying = [&] { check_cuda(cudaLaunchKernelEx(&config, walk, zeros)); };
  ASSERT_TRUE(device->capture(carrying).value_or(Capture{}).pins);
  EXPECT_GT(time_us(carrying, {.capturable = false}), 0.9 * cold_us) << "a launch's own window";
}

INSTANTIATE_TEST_SUITE_P(Gpu, Timers, ::testing::Values(Timer::events, Timer::kernel),
                         [](const auto& each) { return std::string(name_of(each.param)); });

}  // namespace
}  // namespace warpgauge::testing
