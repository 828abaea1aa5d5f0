// The machine's GPUs and the CUDA software around them.
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <boost/uuid/uuid_io.hpp>
#include <cstdlib>

#include "base/text.hpp"
#include "common/forced_jit.hpp"
#include "warpgauge/cuda_error.hpp"
#include "worker/cuda/attributes.hpp"
#include "worker/cuda/cuda_device.hpp"
#include "worker/cuda/fault.hpp"
#include "worker/cuda/nvml.hpp"
#include "worker/cuda/service_kernels.hpp"
#include "worker/cuda/timers/kernel_timer.hpp"
#include "worker/cuda/timers/trace.hpp"
#include "worker/driver/driver_library.hpp"

namespace warpgauge {
namespace {

std::string uuid_text(const cudaUUID_t& uuid) {
  boost::uuids::uuid digits{};
  std::ranges::copy(uuid.bytes, digits.begin());
  return "GPU-" + to_string(digits);
}

DeviceDescription describe_gpu(int index) {
  cudaDeviceProp properties{};
  check_cuda(cudaGetDeviceProperties(&properties, index));
  DeviceDescription device{
      .kind = Backend::cuda,
      .name = properties.name,
      .uuid = uuid_text(properties.uuid),
      .pci_address = pci_address_of(index),
      .compute_capability = capability_name({properties.major, properties.minor}),
      .multiprocessors = properties.multiProcessorCount,
      .memory_bytes = properties.totalGlobalMem,
      .l2_bytes = properties.l2CacheSize,
      .peak_gb_per_s = peak_gb_per_s_of(index),
      .ecc = properties.ECCEnabled != 0,
  };
  Sensors(device.pci_address).describe(device);
  return device;
}

InventoryEntry entry_for(int index, const Binary& binary, int runtime) {
  InventoryEntry entry{.device = describe_gpu(index)};
  const DeviceLimits limits = live_limits(index);
  const std::optional<CodeTarget> target = runnable_target(limits.capability, binary);
  entry.software = {.driver = kernel_module_version(),
                    .driver_api = cuda_version_name(binary.driver_version),
                    .runtime = cuda_version_name(runtime),
                    .nvcc = WARPGAUGE_NVCC_VERSION,
                    .cub = cub_version(),
                    .built_for = WARPGAUGE_BUILT_FOR,
                    .code = target && target->is_ptx ? "ptx" : "native",
                    .moves_scratch = true};
  for (const Violation& violation : judge_launch(limits, {.binary = binary}).violations) {
    entry.problem +=
        (entry.problem.empty() ? "" : " ") + violation.message + " " + violation.remedy;
  }
  return entry;
}

void prove_timer(int index, InventoryEntry& entry) {
  try {
    check_cuda(cudaSetDevice(index));
    entry.timer_problem = kernel_timer_problem({make_stream().get()});
    if (entry.timer_problem.empty()) entry.software.cupti = cupti_version();
  } catch (const CudaError& error) {
    entry.timer_problem = explain_cuda_error(error.code());
  }
}

}  // namespace

std::string pci_address_of(int device) {
  std::array<char, 32> address{};
  check_cuda(cudaDeviceGetPCIBusId(address.data(), static_cast<int>(address.size()), device));
  return address.data();
}

std::string why_no_gpu(int error, int driver_api, int runtime, const char* visible_devices) {
  if (error != cudaErrorStubLibrary && driver_api == 0) {
    return "No NVIDIA driver is installed: libcuda.so.1 cannot be loaded. Install the driver; in a "
           "container, pass the GPU in with `--gpus all`.";
  }
  if (error == cudaErrorInsufficientDriver) {
    return fmt::format(
        "The driver supports CUDA {}, and this build uses CUDA {}. Update the driver to {} or "
        "later, or build with an older toolkit.",
        cuda_version_name(driver_api), cuda_version_name(runtime), runtime >= 13000 ? 580 : 525);
  }
  if (error != cudaErrorNoDevice && error != cudaSuccess) {
    return explain_cuda_error(static_cast<cudaError_t>(error));
  }
  if (visible_devices != nullptr) {
    return fmt::format("CUDA finds no GPU with CUDA_VISIBLE_DEVICES='{}'. Unset or correct it.",
                       printable(visible_devices));
  }
  return "The driver is installed, but CUDA finds no GPU. Check that nvidia-smi lists one.";
}

Inventory cuda_inventory(std::optional<std::uint64_t> timer_to_prove) {
  Binary binary{.targets = parse_code_targets(WARPGAUGE_BUILT_FOR, "the build's architectures"),
                .toolkit_version = CUDART_VERSION,
                .force_jit = jit_is_forced()};
  cudaDriverGetVersion(&binary.driver_version);
  Inventory inventory{.driver = driver_library()};
  inventory.driver->kernel_module = kernel_module_version();
  int runtime = CUDART_VERSION;
  int count = 0;
  const cudaError_t status = cudaGetDeviceCount(&count);
  if (status != cudaSuccess || count == 0) {
    inventory.problem =
        why_no_gpu(status, binary.driver_version, runtime, std::getenv("CUDA_VISIBLE_DEVICES"));
    return inventory;
  }
  cudaRuntimeGetVersion(&runtime);

  for (int index = 0; index < count; ++index) {
    try {
      InventoryEntry entry = entry_for(index, binary, runtime);
      if (timer_to_prove == inventory.entries.size()) prove_timer(index, entry);
      inventory.entries.push_back(entry);
    } catch (const CudaError& error) {
      inventory.entries.push_back({.problem = explain_cuda_error(error.code())});
    }
  }
  return inventory;
}

}  // namespace warpgauge
