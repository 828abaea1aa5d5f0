#include "worker/cuda/timers/sample_setup.hpp"

#include <algorithm>

#include "worker/cuda/fault.hpp"

namespace warpgauge {
namespace {

// The driver's queue holds about a thousand, and blocks the host when it is full.
constexpr std::uint64_t most_commands_per_batch = 600;
constexpr std::uint64_t blocker_patience_ns = 200'000'000;

}  // namespace

// Holds the stream for as long as it lives. It gives up by itself if the host waits for the GPU
// meanwhile, as a kernel that synchronises, a profiler and CUDA_LAUNCH_BLOCKING all make it do.
class SampleSetup::StreamBlocker {
 public:
  StreamBlocker(SampleSetup& setup, bool closed)
      : state_(setup.blocker_state_.get()), number_(++setup.blockers_) {
    state_->timed_out = closed ? 0 : 1;
    if (!closed) return;
    queue_blocker(setup.queue_, setup.blocker_state_.get(), number_, blocker_patience_ns);
    // If launching the blocker waited for it, every later one would only waste its patience.
    if (state_->timed_out != 0) setup.blockers_hold_ = false;
  }
  StreamBlocker(const StreamBlocker&) = delete;
  StreamBlocker& operator=(const StreamBlocker&) = delete;
  ~StreamBlocker() { state_->opened = number_; }

 private:
  volatile BlockerState* state_;
  std::uint32_t number_;
};

SampleSetup::SampleSetup(const Queue& queue, std::uint64_t l2_bytes)
    : queue_(queue),
      eviction_bytes_(std::max<std::uint64_t>(2 * l2_bytes, 16U << 20U)),
      eviction_(make_device_memory(eviction_bytes_)) {
  queue_fill(queue_,
             {BufferRegion{eviction_.get(), eviction_bytes_ / 4, {Type::f32, Pattern::random}}});
  evict();
  queue_empty_kernel(queue_);
  queue_mark(queue_);
  check_cuda(cudaGetLastError());
  check_cuda(cudaStreamSynchronize(queue_.stream));
}

void SampleSetup::unpin() const {
  std::size_t set_aside_bytes = 0;
  const cudaError_t status = cudaDeviceGetLimit(&set_aside_bytes, cudaLimitPersistingL2CacheSize);
  if (status != cudaSuccess) return clear_or_throw(status);  // this GPU has no such room
  cudaStreamAttrValue value{};
  clear_or_throw(
      cudaStreamGetAttribute(queue_.stream, cudaStreamAttributeAccessPolicyWindow, &value));
  if (set_aside_bytes == 0 && value.accessPolicyWindow.num_bytes == 0 && !launch_pins_) return;
  require_cuda(cudaDeviceSynchronize());
  value = {};
  clear_or_throw(
      cudaStreamSetAttribute(queue_.stream, cudaStreamAttributeAccessPolicyWindow, &value));
  clear_or_throw(cudaCtxResetPersistingL2Cache());
  clear_or_throw(cudaDeviceSetLimit(cudaLimitPersistingL2CacheSize, 0));
}

void SampleSetup::set_up(const Work& launch, const Schedule& schedule) {
  schedule.before_sample();
  if (schedule.cache == Cache::cold) {
    evict();
  } else {
    call_cuda_kernel(launch);
  }
}

bool SampleSetup::run_blocked(const Schedule& schedule, const Batch& queue_samples,
                              const Batch& done) {
  const std::uint64_t launches =
      schedule.launches_per_sample + (schedule.cache == Cache::hot ? 1 : 0);
  const std::uint64_t batch = std::clamp<std::uint64_t>(
      most_commands_per_batch / (5 + launches * schedule.passes_per_launch), 1,
      most_samples_per_batch);
  if (schedule.cache == Cache::cold) unpin();
  bool held = schedule.gated;
  for (std::uint64_t taken = 0; taken < schedule.samples; taken += batch) {
    const std::uint64_t count = std::min(batch, schedule.samples - taken);
    {
      const StreamBlocker blocker(*this, held && blockers_hold_);
      queue_samples(count);
    }
    require_cuda(cudaStreamSynchronize(queue_.stream));
    held = blocker_state_->timed_out == 0;
    done(count);
  }
  return held;
}

}  // namespace warpgauge
