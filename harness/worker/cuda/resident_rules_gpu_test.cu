// Holds the rules on clusters and cooperative launches to what a real GPU does.
#include <cuda_runtime.h>
#include <gtest/gtest.h>

#include <cstdio>

#include "base/random.hpp"
#include "launch/launch_rules.hpp"
#include "testing/gpu.hpp"
#include "worker/cuda/attributes.hpp"

namespace warpgauge {
namespace {

__global__ void idle() {}

dim3 narrowed(const Dim3& shape) {
  return {static_cast<unsigned>(shape.x), static_cast<unsigned>(shape.y),
          static_cast<unsigned>(shape.z)};
}

class ResidentRulesOnGpu : public testing::GpuTest {
 protected:
  void SetUp() override {
    GpuTest::SetUp();
    if (IsSkipped()) return;
    limits = live_limits(0);
    ASSERT_EQ(cudaFuncSetAttribute(idle, cudaFuncAttributeMaxDynamicSharedMemorySize,
                                   static_cast<int>(limits.shared_bytes_per_block_opt_in)),
              cudaSuccess);
    cudaFuncSetAttribute(idle, cudaFuncAttributeNonPortableClusterSizeAllowed, 1);
    cudaGetLastError();
  }

  Launch any_launch() {
    const std::uint64_t bytes =
        random.below(2) * random.below(limits.shared_bytes_per_block_opt_in);
    return live_launch(reinterpret_cast<const void*>(idle), {}, {1 + random.below(1024)}, bytes);
  }

  // An illegal launch's nearest legal one must run.
  void try_launch(const Launch& launch) {
    cudaLaunchAttribute attribute{.id = cudaLaunchAttributeCooperative};
    attribute.val.cooperative = 1;
    if (launch.cluster) {
      const dim3 cluster = narrowed(*launch.cluster);
      attribute = {.id = cudaLaunchAttributeClusterDimension};
      attribute.val.clusterDim = {cluster.x, cluster.y, cluster.z};
    }
    const cudaLaunchConfig_t config{narrowed(launch.grid),
                                    narrowed(launch.block),
                                    launch.dynamic_shared_bytes,
                                    nullptr,
                                    &attribute,
                                    launch.cluster || launch.cooperative ? 1U : 0U};
    const cudaError_t status = cudaLaunchKernelEx(&config, idle);
    cudaGetLastError();
    ASSERT_EQ(cudaDeviceSynchronize(), cudaSuccess);
    ++(status == cudaSuccess ? launched : refused);
    const LaunchVerdict verdict = judge_launch(limits, launch);
    EXPECT_EQ(verdict.violations.empty(), status == cudaSuccess)
        << cudaGetErrorName(status) << ": grid " << shape_name(launch.grid) << ", cluster "
        << shape_name(launch.cluster.value_or(Dim3{})) << ", block " << launch.block.x
        << ", shared " << launch.dynamic_shared_bytes;
    if (verdict.nearest_legal) try_launch(*verdict.nearest_legal);
  }

  void TearDown() override {
    if (IsSkipped()) return;
    std::printf("%d launched, %d refused\n", launched, refused);
    EXPECT_GT(std::min(launched, refused), 200);
  }

  DeviceLimits limits;
  Random random{5};
  int launched = 0;
  int refused = 0;
};

TEST_F(ResidentRulesOnGpu, PredictEveryCluster) {
  if (limits.capability.major < 9) GTEST_SKIP() << "this GPU has no clusters";
  for (int trial = 0; trial < 1000; ++trial) {
    Launch launch = any_launch();
    const bool flat = random.below(2) == 0;
    launch.cluster = flat ? Dim3{1 + random.below(18)}
                          : Dim3{1 + random.below(4), 1 + random.below(3), 1 + random.below(3)};
    for (const auto extent : {&Dim3::x, &Dim3::y, &Dim3::z})
      launch.grid.*extent =
          *launch.cluster.*extent * (1 + random.below(3)) + (random.below(8) == 0 ? 1 : 0);
    try_launch(launch);
  }
}

TEST_F(ResidentRulesOnGpu, PredictEveryCooperativeLaunch) {
  for (int trial = 0; trial < 1000; ++trial) {
    Launch launch = any_launch();
    const std::uint64_t most =
        judge_launch(limits, launch).occupancy.value_or(Occupancy{}).blocks_per_sm *
        limits.multiprocessors;
    launch.cooperative = true;
    const std::uint64_t rows = 1 + random.below(2);
    launch.grid = {most / rows + random.below(2), rows};
    try_launch(launch);
  }
}

}  // namespace
}  // namespace warpgauge
