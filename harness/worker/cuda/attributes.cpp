#include "worker/cuda/attributes.hpp"

#include "common/forced_jit.hpp"
#include "warpgauge/cuda_error.hpp"
#include "worker/cuda/service_kernels.hpp"

namespace warpgauge {

std::uint64_t device_attribute(cudaDeviceAttr attribute, int device) {
  int value = 0;
  check_cuda(cudaDeviceGetAttribute(&value, attribute, device));
  return static_cast<std::uint64_t>(value);
}

DeviceInfo live_info(int device) {
  return {.multiprocessors = device_attribute(cudaDevAttrMultiProcessorCount, device),
          .max_threads_per_sm = device_attribute(cudaDevAttrMaxThreadsPerMultiProcessor, device),
          .max_cluster_blocks = largest_cluster_blocks(),
          .l2_bytes = device_attribute(cudaDevAttrL2CacheSize, device),
          .architecture = 10 * device_attribute(cudaDevAttrComputeCapabilityMajor, device) +
                          device_attribute(cudaDevAttrComputeCapabilityMinor, device)};
}

std::optional<double> peak_gb_per_s_of(int device) {
  // Two transfers a clock, over the whole bus.
  const double peak =
      2 *
      static_cast<double>(device_attribute(cudaDevAttrMemoryClockRate, device) *
                          device_attribute(cudaDevAttrGlobalMemoryBusWidth, device)) /
      8 / 1e6;
  if (peak == 0 || device_attribute(cudaDevAttrIntegrated, device) != 0) return std::nullopt;
  return peak;
}

DeviceLimits live_limits(int device) {
  const auto get = [&](cudaDeviceAttr attribute) { return device_attribute(attribute, device); };
  return {
      .capability = {static_cast<int>(get(cudaDevAttrComputeCapabilityMajor)),
                     static_cast<int>(get(cudaDevAttrComputeCapabilityMinor))},
      .max_threads_per_block = get(cudaDevAttrMaxThreadsPerBlock),
      .max_block = {get(cudaDevAttrMaxBlockDimX), get(cudaDevAttrMaxBlockDimY),
                    get(cudaDevAttrMaxBlockDimZ)},
      .max_grid = {get(cudaDevAttrMaxGridDimX), get(cudaDevAttrMaxGridDimY),
                   get(cudaDevAttrMaxGridDimZ)},
      .max_threads_per_sm = get(cudaDevAttrMaxThreadsPerMultiProcessor),
      .max_blocks_per_sm = get(cudaDevAttrMaxBlocksPerMultiprocessor),
      .registers_per_sm = get(cudaDevAttrMaxRegistersPerMultiprocessor),
      .registers_per_block = get(cudaDevAttrMaxRegistersPerBlock),
      .registers_per_thread = 255,  // CUDA has no attribute for it; it holds from capability 3.5
      .shared_bytes_per_block = get(cudaDevAttrMaxSharedMemoryPerBlock),
      .shared_bytes_per_block_opt_in = get(cudaDevAttrMaxSharedMemoryPerBlockOptin),
      .shared_bytes_per_sm = get(cudaDevAttrMaxSharedMemoryPerMultiprocessor),
      .reserved_shared_bytes_per_block = get(cudaDevAttrReservedSharedMemoryPerBlock),
      .multiprocessors = get(cudaDevAttrMultiProcessorCount),
  };
}

std::string loaded_code(const void* function) {
  cudaFuncAttributes attributes{};
  check_cuda(cudaFuncGetAttributes(&attributes, function));
  if (jit_is_forced() || attributes.binaryVersion != attributes.ptxVersion)
    return "compute_" + std::to_string(attributes.ptxVersion);
  return "sm_" + std::to_string(attributes.binaryVersion);
}

Launch live_launch(const void* function, Dim3 grid, Dim3 block,
                   std::uint64_t dynamic_shared_bytes) {
  cudaFuncAttributes attributes{};
  check_cuda(cudaFuncGetAttributes(&attributes, function));
  return {.grid = grid,
          .block = block,
          .registers = static_cast<std::uint64_t>(attributes.numRegs),
          .static_shared_bytes = attributes.sharedSizeBytes,
          .dynamic_shared_bytes = dynamic_shared_bytes,
          .allowed_dynamic_shared_bytes = attributes.maxDynamicSharedSizeBytes,
          .launch_bound = static_cast<std::uint64_t>(attributes.maxThreadsPerBlock)};
}

}  // namespace warpgauge
