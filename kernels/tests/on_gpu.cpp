#include "device_test.hpp"
#include "mutants.hpp"
#include "row_mutants.hpp"
#include "testing/gpu.hpp"
#include "worker/cuda/cuda_device.hpp"

namespace warpgauge::testing {
namespace {

template <Timer Which>
Device* gpu() {
  static const std::unique_ptr<Device> device = has_gpu() ? open_cuda_device(0, Which) : nullptr;
  return device.get();
}

using LargeMatrix = GpuTest;

TEST_F(LargeMatrix, AKernelWhoseOffsetsWrapFails) {
  const std::uint64_t cols = 12288;
  const CaseId id{.op = "rmsnorm",
                  .type = Type::bf16,
                  .size = ((1ULL << 31U) / cols + 3) * cols,
                  .axes = {{"cols", cols}}};
  References references;
  for (const RowWay way : {RowWay::two_pass, RowWay::wraps_at_2_31}) {
    row_way = way;
    const CaseResult result = measure_case(*gpu<Timer::kernel>(), gpu_row_mutant(id.op, id.type),
                                           id, {.edge_case = EdgeCase::large_count}, references)
                                  .result;
    if (result.status == Status::out_of_memory) GTEST_SKIP() << result.reason;
    EXPECT_EQ(result.status, way == RowWay::two_pass ? Status::ok : Status::wrong_result)
        << result.reason;
  }
}

}  // namespace

INSTANTIATE_TEST_SUITE_P(KernelTimer, OnDevice,
                         ::testing::Values(Subject{Backend::cuda, gpu<Timer::kernel>, gpu_mutant}));
INSTANTIATE_TEST_SUITE_P(EventTimer, OnDevice,
                         ::testing::Values(Subject{Backend::cuda, gpu<Timer::events>, gpu_mutant}));
INSTANTIATE_TEST_SUITE_P(Gpu, Rows,
                         ::testing::Values(Subject{Backend::cuda, gpu<Timer::kernel>, gpu_mutant,
                                                   gpu_row_mutant}));

}  // namespace warpgauge::testing
