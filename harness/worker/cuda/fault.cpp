#include "worker/cuda/fault.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "warpgauge/cuda_error.hpp"
#include "worker/device.hpp"

namespace warpgauge {
namespace {

struct Explanation {
  cudaError_t error;
  Status status;
  const char* text;
};

constexpr const char* bad_shape =
    "CUDA refused a launch or another call. The plan's passes are legal, so the kernel launched a "
    "shape that is not in its plan or passed a bad argument. Try the shape with `warpgauge check`.";
constexpr const char* no_code =
    "The kernel is built for another architecture only. Add this GPU's to "
    "CMAKE_CUDA_ARCHITECTURES.";
constexpr const char* bad_instruction =
    "The kernel ran an instruction that it may not, or ran off its stack. compute-sanitizer shows "
    "where.";

constexpr auto explanations = std::to_array<Explanation>({
  {cudaErrorIllegalAddress, Status::crashed,
   "The kernel used an illegal address, such as a host pointer or reference, or an index far out "
   "of bounds. compute-sanitizer shows where."},
      {cudaErrorMisalignedAddress, Status::crashed,
       "The kernel made a wide access at an address that is not a multiple of its size. Check the "
       "pointers' alignment before using vector types."},
      {cudaErrorAssert, Status::crashed,
       "An assert in the kernel failed. Its message is on standard error."},
      {cudaErrorLaunchFailure, Status::crashed,
       "The kernel trapped, or used memory that is not its own. compute-sanitizer shows where."},
      {cudaErrorInvalidAddressSpace, Status::crashed, bad_instruction},
      {cudaErrorIllegalInstruction, Status::crashed, bad_instruction},
      {cudaErrorHardwareStackError, Status::crashed, bad_instruction},
      {cudaErrorInvalidPc, Status::crashed, bad_instruction},
      {cudaErrorContextIsDestroyed, Status::crashed,
       "The device was reset under the harness. A kernel must not call cudaDeviceReset."},
      {cudaErrorECCUncorrectable, Status::crashed,
       "The GPU's memory has an error that ECC cannot correct. See `nvidia-smi -q -d ECC`."},
#if CUDART_VERSION >= 12080
      {cudaErrorContained, Status::crashed,
       "The GPU contained a hardware error, or a bad access to another GPU's memory. Look for an "
       "Xid "
       "message in the kernel's log."},
      {cudaErrorTensorMemoryLeak, Status::crashed,
       "The kernel ended with tensor memory allocated. Free all of it before the kernel returns."},
#endif
      {cudaErrorMpsClientTerminated, Status::crashed,
       "The MPS server ended this process's work. See the server's log, or measure without MPS."},
      {cudaErrorExternalDevice, Status::crashed,
       "A device that shares data with the GPU reported an error. See that device's log."},
      {cudaErrorLaunchTimeout, Status::timeout,
       "The display watchdog ended the kernel. Use smaller --sizes, or a GPU that drives no "
       "display."},
      {cudaErrorMemoryAllocation, Status::out_of_memory,
       "The GPU has too little free memory. Use smaller --sizes, or end other processes on it."},
      {cudaErrorInvalidValue, Status::launch_error, bad_shape},
      {cudaErrorInvalidConfiguration, Status::launch_error, bad_shape},
      {cudaErrorLaunchOutOfResources, Status::launch_error,
       "The block needs more registers than a multiprocessor has. Use smaller --blocks, or give "
       "the "
       "kernel __launch_bounds__."},
      {cudaErrorInvalidClusterSize, Status::launch_error,
       "This GPU cannot hold a cluster of that size. Keep to DeviceInfo::max_cluster_blocks."},
      {cudaErrorNoKernelImageForDevice, Status::launch_error, no_code},
      {cudaErrorInvalidDeviceFunction, Status::launch_error, no_code},
      {cudaErrorUnsupportedPtxVersion, Status::launch_error,
       "The kernel's PTX is newer than the driver. Update the driver, or build native code for "
       "this "
       "GPU."},
      {cudaErrorInvalidPtx, Status::launch_error,
       "The driver could not compile the kernel's PTX. Build native code for this GPU, and measure "
       "without --jit."},
      {cudaErrorJitCompilerNotFound, Status::launch_error,
       "The driver's PTX compiler, libnvidia-ptxjitcompiler, is missing. Install the whole driver, "
       "or build native code for this GPU."},
      {cudaErrorJitCompilationDisabled, Status::launch_error,
       "The kernel needs its PTX compiled, and that is turned off. Unset CUDA_DISABLE_PTX_JIT, or "
       "build native code for this GPU."},
      {cudaErrorCompatNotSupportedOnDevice, Status::launch_error,
       "The forward-compatibility libcuda was loaded, and does not support this GPU. Take the "
       "toolkit's compat folder off the library path."},
      {cudaErrorDevicesUnavailable, Status::launch_error,
       "The GPU is in exclusive mode and another process holds it, or it needs a reset. See "
       "nvidia-smi."},
      {cudaErrorSystemDriverMismatch, Status::launch_error,
       "The driver's library and its kernel module are of different versions. Restart the machine "
       "after a driver update."},
      {cudaErrorSystemNotReady, Status::launch_error,
       "The system is not ready. On an NVSwitch machine, start nvidia-fabricmanager."},
      {cudaErrorStubLibrary, Status::launch_error,
       "The toolkit's stub libcuda was loaded in place of the driver's. Take the stubs folder off "
       "LD_LIBRARY_PATH."},
});

const Explanation* explanation_of(cudaError_t error) {
  const auto* found = std::ranges::find(explanations, error, &Explanation::error);
  return found != explanations.end() ? found : nullptr;
}

}  // namespace

std::string explain_cuda_error(cudaError_t error) {
  const Explanation* const known = explanation_of(error);
  if (known != nullptr) return fmt::format("{}: {}", cudaGetErrorName(error), known->text);
  return fmt::format("{}: {}.", cudaGetErrorName(error), cudaGetErrorString(error));
}

Status status_of_launch_error(cudaError_t error) {
  const Explanation* const known = explanation_of(error);
  return known != nullptr ? known->status : Status::launch_error;
}

void require_cuda(cudaError_t status) {
  if (status == cudaSuccess) return;
  throw DeviceFault(status == cudaErrorLaunchTimeout ? Status::timeout : Status::crashed,
                    explain_cuda_error(status));
}

void clear_or_throw(cudaError_t error) {
  cudaGetLastError();
  const Status status = status_of_launch_error(error);
  if (status == Status::crashed || status == Status::timeout) require_cuda(error);
}

void call_cuda_kernel(const Work& work) {
  call_kernel([&] {
    try {
      work();
      check_cuda(cudaGetLastError());
    } catch (const CudaError& error) {
      cudaGetLastError();  // or the next case would be blamed for it
      throw DeviceFault(status_of_launch_error(error.code()), explain_cuda_error(error.code()));
    }
  });
}

}  // namespace warpgauge
