// A worker: the process that holds the kernels. `warpgauge` starts it, and it answers one request.
#include <fcntl.h>

#include <string_view>

#include "base/errors.hpp"
#include "worker/benchmark_adapter.hpp"
#include "worker/cpu/cpu_device.hpp"
#include "worker/loaders/hosted.hpp"
#include "worker/serve.hpp"

#if WARPGAUGE_HAS_CUDA
#include "worker/cuda/cuda_device.hpp"
#include "worker/cuda/plain/module.hpp"
#endif

namespace warpgauge {

// Defined by a source file that warpgauge_add_worker() writes for each worker.
extern const char* const worker_commit;
extern const char* const worker_build_type;

namespace {

Inventory inventory_of(Backend backend,
                       [[maybe_unused]] std::optional<std::uint64_t> timer_to_prove) {
  Inventory inventory;
  if (backend == Backend::cpu) inventory.entries = {{describe_host(), {.code = "host"}, "", ""}};
#if WARPGAUGE_HAS_CUDA
  if (backend == Backend::cuda) inventory = cuda_inventory(timer_to_prove);
#endif
  for (InventoryEntry& entry : inventory.entries) {
    entry.software.warpgauge = WARPGAUGE_VERSION;
    entry.software.google_benchmark = google_benchmark_version();
    entry.software.host_compiler = WARPGAUGE_HOST_COMPILER;
    entry.software.build_type = worker_build_type;
    const HostProgram& host = host_program();
    entry.software.commit = host.kernels.empty() ? worker_commit : host.commit;
    entry.software.python = host.versions;
  }
  return inventory;
}

std::unique_ptr<Device> open_device(Backend backend, [[maybe_unused]] std::uint64_t index,
                                    [[maybe_unused]] Timer timer) {
  if (backend == Backend::cpu) return open_cpu_device();
#if WARPGAUGE_HAS_CUDA
  return open_cuda_device(static_cast<int>(index), timer);
#else
  throw DeviceFault(Status::not_run, "This worker was built without CUDA.");
#endif
}

}  // namespace

int worker_main(int argc, char** argv) {
  Backends backends{{Backend::cuda, Backend::cpu}, inventory_of, open_device};
#if WARPGAUGE_HAS_CUDA
  backends.open_driver = open_cuda_driver;
  backends.open_module = open_cuda_module;
#else
  std::erase(backends.built, Backend::cuda);
#endif
  if (argc != 2 || std::string_view(argv[1]) != serve_argument ||
      ::fcntl(message_descriptor, F_SETFD, FD_CLOEXEC) != 0) {
    return static_cast<int>(run_by_hand({argv, argv + argc}, backends));
  }
  return static_cast<int>(serve(backends) ? ExitCode::fine : ExitCode::failure);
}

}  // namespace warpgauge
