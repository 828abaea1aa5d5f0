// What both timers do around a sample: they set the cache's state, and keep the host's delays out.
#pragma once

#include <cstdint>

#include "worker/cuda/handles.hpp"
#include "worker/cuda/service_kernels.hpp"
#include "worker/device.hpp"

namespace warpgauge {

class SampleSetup {
 public:
  SampleSetup(const Queue& queue, std::uint64_t l2_bytes);

  [[nodiscard]] const Queue& queue() const { return queue_; }
  void evict() { queue_eviction(queue_, eviction_.get(), eviction_bytes_); }

  // Lines that a kernel has made persistent would survive the eviction, even with no room set aside
  // for them. If there may be any, this waits for the GPU and releases them.
  void unpin() const;
  // A window that comes with the launch itself leaves no sign on the stream.
  void set_launch_pins(bool pins) { launch_pins_ = pins; }

  // Queues what comes before a sample: the schedule's own step, then the eviction or a warming
  // launch.
  void set_up(const Work& launch, const Schedule& schedule);

  // Has `queue_samples(count)` queue all of the schedule's samples on the stream, a batch at a time
  // behind a StreamBlocker, and calls `done(count)` when each batch has run. Returns whether every
  // blocker held. The launch's kernels must be loaded already: loading one waits for the blocker.
  using Batch = std::function<void(std::uint64_t)>;
  bool run_blocked(const Schedule& schedule, const Batch& queue_samples, const Batch& done);

  static constexpr std::uint64_t most_samples_per_batch = 100;

 private:
  class StreamBlocker;

  Queue queue_;
  std::uint64_t eviction_bytes_;
  DeviceMemory<> eviction_;
  MappedMemory<BlockerState> blocker_state_ = make_mapped<BlockerState>();
  std::uint32_t blockers_ = 0;
  bool blockers_hold_ = true;
  bool launch_pins_ = false;
};

}  // namespace warpgauge
