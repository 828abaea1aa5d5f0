#include "worker/cuda/cuda_device.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/text.hpp"
#include "report/figures.hpp"
#include "report/timer_grid.hpp"
#include "stats/statistics.hpp"
#include "worker/cuda/attributes.hpp"
#include "worker/cuda/fault.hpp"
#include "worker/cuda/graph.hpp"
#include "worker/cuda/nvml.hpp"
#include "worker/cuda/plain/module.hpp"
#include "worker/cuda/timers/event_timer.hpp"
#include "worker/cuda/timers/kernel_timer.hpp"
#include "worker/cuda/timers/trace.hpp"

namespace warpgauge {
namespace {

constexpr std::size_t most_regions = 64;

class CudaDevice final : public Device {
 public:
  CudaDevice(int index, Timer timer)
      : timer_(timer),
        is_integrated_(device_attribute(cudaDevAttrIntegrated, index) != 0),
        peak_gb_per_s_(peak_gb_per_s_of(index)),
        info_(live_info(index)),
        limits_(live_limits(index)),
        sensors_(pci_address_of(index)),
        queue_{stream_.get(), info_.multiprocessors * info_.max_threads_per_sm},
        setup_(queue_, info_.l2_bytes) {}

  [[nodiscard]] DeviceInfo info() const override { return info_; }
  [[nodiscard]] void* stream() const override { return stream_.get(); }
  [[nodiscard]] Timer timer() const override { return timer_; }
  [[nodiscard]] std::optional<double> peak_gb_per_s() const override { return peak_gb_per_s_; }

  [[nodiscard]] std::uint64_t most_placements() const override { return 32; }

  LaunchCheck check_launches(const std::vector<Pass>& passes) override {
    try {
      return check_passes(limits_, passes, [](const Pass& pass) {
        if (const std::optional<Launch> launch = module_launch(pass)) return LoadedPass{*launch};
        return LoadedPass{live_launch(pass.function, pass.grid, pass.block, pass.shared_bytes),
                          loaded_code(pass.function)};
      });
    } catch (const CudaError& error) {
      // Asking about a kernel loads it, which is where code that this GPU cannot run shows.
      clear_or_throw(error.code());
      return {.refusal = fmt::format("The kernel cannot be loaded on compute capability {}. {}",
                                     capability_name(limits_.capability),
                                     explain_cuda_error(error.code()))};
    }
  }

  std::optional<Capture> capture(const Work& work) override {
    setup_.unpin();  // a window that was set once is no part of the launch
    Capture capture = try_capture(stream_.get(), work);
    setup_.set_launch_pins(capture.pins);
    return capture;
  }

  std::byte* reserve(std::uint64_t size_bytes) override {
    forget_last_case();
    return grown(buffers_, size_bytes);
  }

  std::byte* allocate_apart(std::uint64_t size_bytes) override {
    return apart_.emplace_back(allocate(size_bytes)).get();
  }

  void fill(const std::vector<BufferRegion>& regions) override {
    queue_fill(queue_, regions);
    require_cuda(cudaGetLastError());
  }

  std::optional<Difference> first_difference(const std::vector<BufferRegion>& regions) override {
    if (regions.size() > most_regions) throw std::logic_error("too many stretches to compare");
    std::vector<std::uint64_t> firsts(regions.size());
    const std::uint64_t bytes = firsts.size() * sizeof(std::uint64_t);
    require_cuda(cudaMemsetAsync(answers_.get(), 0xff, bytes, stream_.get()));
    queue_find_differences(queue_, regions, answers_.get());
    copy(firsts.data(), answers_.get(), bytes);
    for (std::size_t index = 0; index < firsts.size(); ++index) {
      if (firsts[index] != UINT64_MAX) return Difference{index, firsts[index]};
    }
    return std::nullopt;
  }

  std::uint64_t hash(const BufferRegion& region) override {
    std::uint64_t sum = 0;
    require_cuda(cudaMemsetAsync(answers_.get(), 0, sizeof sum, stream_.get()));
    queue_hash(queue_, region, answers_.get());
    copy(&sum, answers_.get(), sizeof sum);
    return sum;
  }

  std::vector<std::uint64_t> row_hashes(const BufferRegion& region, std::uint64_t width) override {
    std::vector<std::uint64_t> hashes(region.count / width);
    const std::uint64_t bytes = std::span(hashes).size_bytes();
    auto* const sums = reinterpret_cast<std::uint64_t*>(grown(side_, bytes));
    require_cuda(cudaMemsetAsync(sums, 0, bytes, stream_.get()));
    queue_row_hashes(queue_, region, width, sums);
    copy(hashes.data(), sums, bytes);
    return hashes;
  }

  std::uint64_t highest_rank(const BufferRegion& region, const RowLayout& rows,
                             std::span<const Allowed> table) override {
    std::byte* const ranges = grown(side_, table.size_bytes());
    copy(ranges, table.data(), table.size_bytes());
    std::uint64_t rank = 0;
    require_cuda(cudaMemsetAsync(answers_.get(), 0, sizeof rank, stream_.get()));
    queue_highest_rank(queue_, region, rows, reinterpret_cast<const Allowed*>(ranges),
                       answers_.get());
    copy(&rank, answers_.get(), sizeof rank);
    return rank;
  }

  void copy(void* to, const void* from, std::uint64_t size_bytes) override {
    require_cuda(cudaGetLastError());  // a check that was not launched must not pass
    require_cuda(cudaMemcpyAsync(to, from, size_bytes, cudaMemcpyDefault, stream_.get()));
    require_cuda(cudaStreamSynchronize(stream_.get()));
  }

  void restore(const BufferRegion& to, const std::byte* from) override {
    queue_restore(queue_, to, from);
    require_cuda(cudaGetLastError());
  }

  void run(const Work& work) override {
    require_cuda(cudaStreamSynchronize(stream_.get()));
    // With a wait after this, another process would get the GPU and replace the poison.
    queue_shared_poison(queue_);
    call_cuda_kernel(work);
    require_cuda(cudaDeviceSynchronize());
  }

  void run_untraced(const Work& work) override {
    if (timer_ != Timer::kernel) return run(work);
    require_cuda(cudaDeviceSynchronize());
    stop_tracing();
    const std::shared_ptr<void> pause(nullptr, [](void* /*nothing*/) { resume_tracing(); });
    run(work);
  }

  Timings time(const Work& launch, const Schedule& schedule) override {
    return timer_ == Timer::kernel ? time_by_trace(setup_, launch, schedule)
                                   : events_.time(launch, schedule);
  }

  void warm_up() override { events_.warm_up(); }

  std::vector<std::string> throttle_reasons() override { return sensors_.throttle_reasons(); }

  RoundConditions conditions() override {
    RoundConditions conditions;
    conditions.copy_gb_per_s = copy_gb_per_s();
    peak_gb_per_s_ = attainable_gb_per_s(peak_gb_per_s_, conditions.copy_gb_per_s);
    conditions.launch_cost_us = rounded_to_nanoseconds(events_.launch_cost_us());
    // Tracing starts here, after the host's costs are measured.
    if (const std::string problem = timer_ == Timer::kernel ? kernel_timer_problem(queue_) : "";
        !problem.empty())
      throw DeviceFault(Status::not_run, problem + " Use --timer events.");
    const Work empty = [&] { queue_empty_kernel(queue_); };
    conditions.empty_kernel_us =
        rounded_to_nanoseconds(median(time(empty, {.samples = 200}).samples_us));
    conditions.timer_step_us = timer_step_us();
    sensors_.read(conditions);
    return conditions;
  }

 private:
  // It only grows, since freeing and allocating gigabytes takes longer than a case.
  struct Block {
    DeviceMemory<> memory;
    std::uint64_t size_bytes = 0;
  };

  std::byte* grown(Block& block, std::uint64_t size_bytes) const {
    if (size_bytes > block.size_bytes) {
      block = {};
      block = {allocate(size_bytes), size_bytes};
    }
    return block.memory.get();
  }

  static std::uint64_t free_bytes() {
    std::size_t free = 0;
    std::size_t total = 0;
    require_cuda(cudaMemGetInfo(&free, &total));
    return free;
  }

  // Under WSL2 an allocation that does not fit succeeds, in the host's memory. An integrated GPU
  // has no other, and what it calls free leaves out the system's caches.
  [[nodiscard]] DeviceMemory<> allocate(std::uint64_t size_bytes) const {
    try {
      if (is_integrated_ || size_bytes <= free_bytes()) return make_device_memory(size_bytes);
    } catch (const CudaError& error) {
      clear_or_throw(error.code());
    }
    throw DeviceFault(Status::out_of_memory,
                      fmt::format("The case needs {}; the GPU has {} free. Use smaller --sizes.",
                                  format_bytes(size_bytes), format_bytes(free_bytes())));
  }

  // Its allocations, and whatever it has pinned in L2.
  void forget_last_case() {
    apart_.clear();
    setup_.unpin();
    setup_.set_launch_pins(false);
  }

  // Kernels that last ever longer, by less than any timer's step, show the values that it can read.
  std::optional<double> timer_step_us() {
    std::int64_t cycles = 0;
    const Work spin = [&] { queue_spin(queue_, cycles += 90); };
    return coarsest_grid(time(spin, {.samples = 160}).samples_us, timer_steps_us);
  }

  // Nothing when there is too little room for the cache's share of the copy to be small.
  std::optional<double> copy_gb_per_s() {
    const std::uint64_t bytes = std::min<std::uint64_t>(1U << 30U, free_bytes() / 4096 * 1024);
    if (bytes < 4 * info_.l2_bytes) return std::nullopt;
    std::byte* const source = reserve(2 * bytes);
    fill({{source, bytes / 8, {Type::f64, Pattern::random}}});
    const Work launch = [&] {
      check_cuda(
          cudaMemcpyAsync(source + bytes, source, bytes, cudaMemcpyDeviceToDevice, stream_.get()));
    };
    run(launch);
    const double time_us = median(events_.time(launch, {.samples = 5}).samples_us);
    return std::round(2 * static_cast<double>(bytes) / 1e2 / time_us) / 10;
  }

  Timer timer_;
  bool is_integrated_;
  std::optional<double> peak_gb_per_s_;
  DeviceInfo info_;
  DeviceLimits limits_;
  Sensors sensors_;
  Stream stream_ = make_stream();
  Queue queue_;
  SampleSetup setup_;
  EventTimer events_{setup_};
  DeviceMemory<std::uint64_t> answers_ = make_device_memory<std::uint64_t>(most_regions);
  Block buffers_;
  Block side_;  // for the checks of rows
  std::vector<DeviceMemory<>> apart_;
};

}  // namespace

std::unique_ptr<Device> open_cuda_device(int index, Timer timer) {
  try {
    check_cuda(cudaSetDevice(index));
    return std::make_unique<CudaDevice>(index, timer);
  } catch (const CudaError& error) {
    throw DeviceFault(Status::not_run, explain_cuda_error(error.code()));
  }
}

}  // namespace warpgauge
