// What is said about CUDA's and NVML's codes. Needs no GPU.
#include <gmock/gmock.h>

#include "worker/cuda/cuda_device.hpp"
#include "worker/cuda/fault.hpp"
#include "worker/cuda/nvml.hpp"

namespace warpgauge {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

TEST(NoGpu, EachCauseIsToldApart) {
  EXPECT_THAT(why_no_gpu(cudaErrorInsufficientDriver, 0, 13000, nullptr),
              HasSubstr("No NVIDIA driver"));
  EXPECT_THAT(
      why_no_gpu(cudaErrorInsufficientDriver, 12040, 13000, nullptr),
      HasSubstr("supports CUDA 12.4, and this build uses CUDA 13.0. Update the driver to 580"));
  EXPECT_THAT(why_no_gpu(cudaErrorNoDevice, 13000, 13000, nullptr),
              HasSubstr("finds no GPU. Check"));
  EXPECT_THAT(why_no_gpu(cudaErrorNoDevice, 13000, 13000, "7"),
              HasSubstr("CUDA_VISIBLE_DEVICES='7'"));
  EXPECT_THAT(why_no_gpu(cudaErrorSystemDriverMismatch, 13000, 13000, nullptr),
              HasSubstr("Restart"));
}

TEST(CudaErrors, AStickyErrorIsACrashAndARefusedLaunchIsNot) {
  EXPECT_EQ(status_of_launch_error(cudaErrorIllegalAddress), Status::crashed);
  EXPECT_EQ(status_of_launch_error(cudaErrorLaunchOutOfResources), Status::launch_error);
  EXPECT_EQ(status_of_launch_error(cudaErrorMemoryAllocation), Status::out_of_memory);
  EXPECT_THAT(explain_cuda_error(cudaErrorLaunchOutOfResources),
              HasSubstr("cudaErrorLaunchOutOfResources: The block needs more registers"));
}

// Those after which, by CUDA's reference, the process has to be started again.
TEST(CudaErrors, NoStickyErrorIsForgotten) {
  for (const cudaError_t error :
       {cudaErrorContained, cudaErrorIllegalAddress, cudaErrorLaunchTimeout, cudaErrorAssert,
        cudaErrorHardwareStackError, cudaErrorIllegalInstruction, cudaErrorMisalignedAddress,
        cudaErrorInvalidAddressSpace, cudaErrorInvalidPc, cudaErrorLaunchFailure,
        cudaErrorTensorMemoryLeak, cudaErrorMpsClientTerminated, cudaErrorExternalDevice}) {
    EXPECT_THROW(clear_or_throw(error), DeviceFault) << cudaGetErrorName(error);
  }
  EXPECT_NO_THROW(clear_or_throw(cudaErrorMemoryAllocation));
  EXPECT_NO_THROW(clear_or_throw(cudaErrorNoKernelImageForDevice));
}

TEST(Throttling, IdlingAndSetClocksDoNotCount) {
  EXPECT_THAT(throttle_reason_names(0x1 | 0x2 | 0x4 | 0x20),
              ElementsAre("power cap", "thermal limit"));
}

TEST(Nvml, CountsTheClientsOfAnMpsServerAndNotTheServer) {
  EXPECT_EQ(count_others({}, {}, {}), std::nullopt);
  EXPECT_EQ(count_others({1}, {1, 2}, {}), 1U);
  EXPECT_EQ(count_others({9}, {}, {1}), 0U);
  EXPECT_EQ(count_others({9}, {}, {1, 2, 3}), 2U);
  EXPECT_EQ(count_others({9, 1, 2}, {}, {1, 2}), 1U);
}

}  // namespace
}  // namespace warpgauge
