// A GPU's driver as a DriverBench.
#include <chrono>
#include <cstdlib>

#include "worker/cuda/cuda_device.hpp"
#include "worker/cuda/driver/costs.hpp"
#include "worker/cuda/fault.hpp"
#include "worker/cuda/handles.hpp"
#include "worker/cuda/nvml.hpp"

namespace warpgauge {
namespace {

using Clock = std::chrono::steady_clock;

auto timing_of(DriverTask task) -> Samples (*)(const CostSetting&) {
  using enum DriverTask;
  switch (task) {
    case module_load:
    case ptx_compile:
      return time_modules;
    case launch_queue:
    case launch_wait:
      return time_launches;
    case event:
      return time_events;
    case query_host_pointer:
    case query_device_pointer:
      return time_pointer_queries;
    case allocate:
    case allocate_on_stream:
      return time_allocations;
    case pin:
      return time_pinning;
    case graph_build:
    case graph_launch:
    case graph_replay:
      return time_graphs;
    case upload:
    case download:
    case copy_on_device:
      return time_copies;
    case context:
      break;
  }
  return nullptr;
}

class CudaDriver final : public DriverBench {
 public:
  explicit CudaDriver(int index) : index_(index) {
    ::setenv("CUDA_CACHE_DISABLE", "1", 1);
    // This process has few kernels, and `driver/ptx-compile` is the compiler's case.
    ::unsetenv("CUDA_FORCE_PTX_JIT");
    ::unsetenv("CUDA_FORCE_JIT");
  }

  Samples samples_us(const DriverCost& cost, double sample_ms) override {
    start();
    if (cost.task == DriverTask::context) return {start_us_};
    try {
      return timing_of(cost.task)({cost, stream_.get(), sample_ms});
    } catch (const CudaError& error) {
      clear_or_throw(error.code());
      Status status = status_of_launch_error(error.code());
      if (error.code() == cudaErrorNotSupported) status = Status::unsupported;
      if (error.code() == cudaErrorMemoryAllocation) status = Status::out_of_memory;
      throw DeviceFault(status, explain_cuda_error(error.code()));
    }
  }

  RoundConditions conditions(bool with_power) override {
    RoundConditions conditions{.context_bytes = context_bytes_};
    try {
      conditions.graph_bytes = graph_bytes(stream_.get());
      if (with_power) conditions.load_power_w = load_power_w();
    } catch (const CudaError& error) {
      clear_or_throw(error.code());  // the cases have said what is wrong
    }
    sensors_->read(conditions);
    return conditions;
  }

 private:
  // A process pays for its first context once, so that is the one sample of a round.
  void start() {
    if (stream_) return;
    try {
      const Clock::time_point first = Clock::now();
      const std::string address = pci_address_of(index_);  // which starts the driver
      Clock::duration took = Clock::now() - first;
      const std::optional<double> before = sensors_.emplace(address).used_bytes();
      const Clock::time_point second = Clock::now();
      check_cuda(cudaSetDevice(index_));
      check_cuda(cudaFree(nullptr));
      took += Clock::now() - second;
      start_us_ = std::chrono::duration<double, std::micro>(took).count();
      if (const auto after = sensors_->used_bytes(); before && after > before)
        context_bytes_ = *after - *before;
      stream_ = make_stream();
    } catch (const CudaError& error) {
      throw DeviceFault(Status::launch_error, explain_cuda_error(error.code()));
    }
  }

  std::optional<double> load_power_w() {
    constexpr std::size_t half_bytes = 256U << 20U;
    const DeviceMemory<> memory = make_device_memory(2 * half_bytes);
    check_cuda(cudaMemsetAsync(memory.get(), 0x5a, half_bytes, stream_.get()));
    for (const auto end = Clock::now() + std::chrono::milliseconds(1500); Clock::now() < end;) {
      for (int count = 0; count < 16; ++count) {
        check_cuda(cudaMemcpyAsync(memory.get() + half_bytes, memory.get(), half_bytes,
                                   cudaMemcpyDeviceToDevice, stream_.get()));
      }
      check_cuda(cudaStreamSynchronize(stream_.get()));
    }
    return sensors_->power_w();
  }

  int index_;
  std::optional<Sensors> sensors_;
  Stream stream_;
  double start_us_ = 0;
  std::optional<double> context_bytes_;
};

}  // namespace

std::uint32_t word_at(const void* device_word, cudaStream_t stream) {
  std::uint32_t word = 0;
  check_cuda(cudaMemcpyAsync(&word, device_word, sizeof word, cudaMemcpyDeviceToHost, stream));
  check_cuda(cudaStreamSynchronize(stream));
  return word;
}

std::unique_ptr<DriverBench> open_cuda_driver(std::uint64_t index) {
  return std::make_unique<CudaDriver>(static_cast<int>(index));
}

}  // namespace warpgauge
