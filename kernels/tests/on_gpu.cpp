#include "cuda/cuda_device.hpp"
#include "device_test.hpp"
#include "mutants.hpp"
#include "testing/gpu.hpp"

namespace warpgauge::testing {
namespace {

Device* gpu() {
  static const std::unique_ptr<Device> device = has_gpu() ? open_cuda_device(0) : nullptr;
  return device.get();
}

}  // namespace

INSTANTIATE_TEST_SUITE_P(Gpu, OnDevice, ::testing::Values(Subject{Backend::cuda, gpu, gpu_mutant}));

}  // namespace warpgauge::testing
