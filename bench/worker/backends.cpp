#include "worker/backends.hpp"

#include "host/host_device.hpp"
#include "host/host_system.hpp"
#include "measure/benchmark_adapter.hpp"
#include "worker/build_facts.hpp"

#if WARPGAUGE_HAS_CUDA
#include "cuda/cuda_device.hpp"
#include "cuda/inventory.hpp"
#endif

namespace warpgauge {

std::vector<Backend> built_backends() {
#if WARPGAUGE_HAS_CUDA
  return {Backend::cuda, Backend::cpu};
#else
  return {Backend::cpu};
#endif
}

Inventory inventory_of(Backend backend) {
  Inventory inventory;
  if (backend == Backend::cpu) inventory.entries = {{describe_host(), {.code = "host"}}};
#if WARPGAUGE_HAS_CUDA
  if (backend == Backend::cuda) inventory = cuda_inventory();
#endif
  for (InventoryEntry& entry : inventory.entries) {
    entry.software.warpgauge = WARPGAUGE_VERSION;
    entry.software.google_benchmark = google_benchmark_version();
    entry.software.host_compiler = WARPGAUGE_HOST_COMPILER;
    entry.software.build_type = worker_build_type;
    entry.software.commit = worker_commit;
  }
  return inventory;
}

std::unique_ptr<Device> open_device(Backend backend, [[maybe_unused]] std::uint64_t index) {
  if (backend == Backend::cpu) return open_host_device();
#if WARPGAUGE_HAS_CUDA
  return open_cuda_device(static_cast<int>(index));
#else
  throw DeviceFault(Status::not_run, "This worker was built without CUDA.");
#endif
}

}  // namespace warpgauge
