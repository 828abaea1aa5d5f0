#include "device_test.hpp"
#include "mutants.hpp"
#include "testing/gpu.hpp"
#include "worker/cuda/cuda_device.hpp"

namespace warpgauge::testing {
namespace {

template <Timer Which>
Device* gpu() {
  static const std::unique_ptr<Device> device = has_gpu() ? open_cuda_device(0, Which) : nullptr;
  return device.get();
}

}  // namespace

INSTANTIATE_TEST_SUITE_P(KernelTimer, OnDevice,
                         ::testing::Values(Subject{Backend::cuda, gpu<Timer::kernel>, gpu_mutant}));
INSTANTIATE_TEST_SUITE_P(EventTimer, OnDevice,
                         ::testing::Values(Subject{Backend::cuda, gpu<Timer::events>, gpu_mutant}));

}  // namespace warpgauge::testing
