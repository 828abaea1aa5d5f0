#include "worker/cuda/timers/event_timer.hpp"

#include <algorithm>
#include <chrono>

#include "stats/statistics.hpp"
#include "worker/cuda/fault.hpp"

namespace warpgauge {
namespace {

using Clock = std::chrono::steady_clock;
using Microseconds = std::chrono::duration<double, std::micro>;

}  // namespace

EventTimer::EventTimer(SampleSetup& setup) : setup_(setup), queue_(setup.queue()) {
  while (events_.size() < 2 * SampleSetup::most_samples_per_batch) events_.push_back(make_event());
}

void EventTimer::record(std::size_t event) {
  require_cuda(cudaEventRecord(events_.at(event).get(), queue_.stream));
}

double EventTimer::elapsed_us(std::size_t first_event) const {
  float elapsed_ms = 0;
  require_cuda(cudaEventElapsedTime(&elapsed_ms, events_.at(first_event).get(),
                                    events_.at(first_event + 1).get()));
  return elapsed_ms * 1e3;
}

Timings EventTimer::time(const Work& launch, const Schedule& schedule) {
  const auto queue_samples = [&](std::uint64_t samples) {
    for (std::uint64_t sample = 0; sample < samples; ++sample) {
      // A launch's time depends on its place in the driver's queue, in a cycle of four. Left alone,
      // a case of two launches a sample would see only the odd places or only the even ones.
      if (stagger_.below(2) == 1) queue_empty_kernel(queue_);
      if (schedule.cache == Cache::cold) setup_.unpin();
      setup_.set_up(launch, schedule);
      record(2 * sample);
      for (std::uint64_t count = 0; count < schedule.launches_per_sample; ++count)
        call_cuda_kernel(launch);
      record(2 * sample + 1);
    }
  };
  Timings timings;
  timings.gated = setup_.run_blocked(schedule, queue_samples, [&](std::uint64_t samples) {
    for (std::uint64_t sample = 0; sample < samples; ++sample) {
      timings.samples_us.push_back(elapsed_us(2 * sample) /
                                   static_cast<double>(schedule.launches_per_sample));
    }
  });
  return timings;
}

void EventTimer::warm_up() {
  constexpr std::size_t steady_readings = 8;
  std::vector<double> readings_us;
  const Clock::time_point start = Clock::now();
  while (Clock::now() - start < std::chrono::seconds(1)) {
    for (int pass = 0; pass < 32; ++pass) setup_.evict();
    record(0);
    queue_spin(queue_, 4'000'000);
    record(1);
    require_cuda(cudaStreamSynchronize(queue_.stream));
    readings_us.push_back(elapsed_us(0));
    if (readings_us.size() < steady_readings) continue;
    const auto [least, most] =
        std::minmax_element(readings_us.end() - steady_readings, readings_us.end());
    if (*most <= *least * 1.005) return;
  }
}

double EventTimer::launch_cost_us() {
  constexpr int launches = 200;
  std::vector<double> costs_us;
  for (int repeat = 0; repeat < 9; ++repeat) {
    const Clock::time_point start = Clock::now();
    for (int count = 0; count < launches; ++count) queue_empty_kernel(queue_);
    costs_us.push_back(Microseconds(Clock::now() - start).count() / launches);
    require_cuda(cudaStreamSynchronize(queue_.stream));
  }
  return median(costs_us);
}

}  // namespace warpgauge
