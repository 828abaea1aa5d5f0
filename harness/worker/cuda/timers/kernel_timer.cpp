#include "worker/cuda/timers/kernel_timer.hpp"

#include <algorithm>
#include <chrono>

#include <fmt/format.h>

#include "stats/statistics.hpp"
#include "worker/cuda/fault.hpp"
#include "worker/cuda/graph.hpp"
#include "worker/cuda/timers/trace.hpp"

namespace warpgauge {
namespace {

using Clock = std::chrono::steady_clock;

// The host builds the next graph while the GPU runs this one.
constexpr std::uint64_t nodes_per_graph = 64;

void queue_samples(SampleSetup& setup, const Work& launch, const Schedule& schedule,
                   std::uint64_t samples, bool recording) {
  const bool hot = schedule.cache == Cache::hot;
  for (std::uint64_t sample = 0; sample < samples; ++sample) {
    if (!hot && !recording) setup.unpin();
    setup.set_up(launch, schedule);
    if (hot) queue_mark(setup.queue());
    for (std::uint64_t count = 0; count < schedule.launches_per_sample; ++count)
      call_cuda_kernel(launch);
    if (hot) queue_mark(setup.queue());
  }
}

struct Queued {
  std::optional<std::uint64_t> kernels;
  bool gated = true;
  Clock::duration host_time{};
};

// In a graph the gaps between passes are steady. Each graph runs once, so every call of the
// kernel's host code is one launch, with an output of its own.
Queued run_as_graphs(SampleSetup& setup, const Work& launch, const Schedule& schedule) {
  cudaStream_t stream = setup.queue().stream;
  const std::uint64_t nodes = 2 + schedule.launches_per_sample * schedule.passes_per_launch;
  const std::uint64_t batch = std::max<std::uint64_t>(nodes_per_graph / nodes, 1);
  const Clock::time_point start = Clock::now();
  std::vector<GraphExec> running;
  Queued queued{.kernels = 0};
  for (std::uint64_t taken = 0; taken < schedule.samples; taken += batch) {
    // A graph's kernels take the stream's window with them, so it must be gone before they are
    // recorded.
    if (schedule.cache == Cache::cold) setup.unpin();
    const Graph graph = record_graph(stream, [&] {
      queue_samples(setup, launch, schedule, std::min(batch, schedule.samples - taken), true);
    });
    *queued.kernels += nodes_of(graph, cudaGraphNodeTypeKernel).size();
    running.push_back(instantiate(graph));
    check_cuda(cudaGraphLaunch(running.back().get(), stream));
  }
  queued.host_time = Clock::now() - start;
  check_cuda(cudaDeviceSynchronize());
  return queued;
}

Queued run_on_stream(SampleSetup& setup, const Work& launch, const Schedule& schedule) {
  const auto batch = [&](std::uint64_t count) {
    queue_samples(setup, launch, schedule, count, false);
  };
  const bool gated = setup.run_blocked(schedule, batch, [](std::uint64_t /*count*/) {});
  check_cuda(cudaDeviceSynchronize());
  return {.gated = gated};
}

// Nothing unless the trace is whole.
std::optional<Timings> trace_once(SampleSetup& setup, const Work& launch,
                                  const Schedule& schedule) {
  Queued queued;
  try {
    call_cuda_kernel([&] {
      queue_opening_mark(setup.queue());
      queued = (schedule.capturable ? run_as_graphs : run_on_stream)(setup, launch, schedule);
    });
  } catch (const DeviceFault&) {
    take_trace();  // or the next case would find this one's opening mark
    throw;
  }
  const std::optional<std::vector<Activity>> trace = take_trace();
  std::optional<Timings> timings =
      trace ? samples_in(*trace, schedule, queued.kernels) : std::nullopt;
  if (!timings) return std::nullopt;
  const std::chrono::duration<double, std::micro> host_time = queued.host_time;
  timings->sample_cost_us =
      std::max(*timings->sample_cost_us, host_time.count() / static_cast<double>(schedule.samples));
  timings->gated = queued.gated;
  return timings;
}

// One long kernel by its trace, over the same launch between two events.
std::optional<double> trace_over_events(const Queue& queue) {
  constexpr std::int64_t cycles =
      20'000'000;  // about 10 ms, beside which the events' own cost is small
  const Event start = make_event();
  const Event stop = make_event();
  queue_opening_mark(queue);
  check_cuda(cudaEventRecord(start.get(), queue.stream));
  queue_spin(queue, cycles);
  check_cuda(cudaEventRecord(stop.get(), queue.stream));
  check_cuda(cudaStreamSynchronize(queue.stream));
  float elapsed_ms = 0;
  check_cuda(cudaEventElapsedTime(&elapsed_ms, start.get(), stop.get()));
  const std::optional<Timings> timings =
      samples_in(take_trace().value_or(std::vector<Activity>()), {}, 1);
  return timings ? std::optional(timings->samples_us[0] / 1e3 / elapsed_ms) : std::nullopt;
}

}  // namespace

std::string kernel_timer_problem(const Queue& queue) {
  if (const std::string& problem = start_tracing(); !problem.empty()) return problem;
  // The events also hold the launch, and any delay of the host, so one close try is enough.
  constexpr int tries = 6;
  constexpr Interval agreement{0.997, 1.001};
  std::optional<double> ratio;
  for (int tried = 0; tried < tries; ++tried) {
    ratio = std::max(ratio, trace_over_events(queue));
    if (ratio >= agreement.low && ratio <= agreement.high) return "";
  }
  stop_tracing();
  if (!ratio) return "CUPTI starts, but delivers no whole trace of a kernel.";
  return fmt::format(
      "CUPTI's times are {:+.1f}% off those of CUDA events. The host's clock may run at the wrong "
      "rate.",
      100 * (*ratio - 1));
}

Timings time_by_trace(SampleSetup& setup, const Work& launch, const Schedule& schedule) {
  if (const std::string& problem = start_tracing(); !problem.empty())
    throw DeviceFault(Status::not_run, problem + " Use --timer events.");
  constexpr int most_failures_in_a_row = 12;
  Timings all;
  Schedule part = schedule;
  for (int failures = 0; all.samples_us.size() < schedule.samples;) {
    const std::optional<Timings> taken = trace_once(setup, launch, part);
    if (taken) {
      failures = 0;
      std::ranges::copy(taken->samples_us, std::back_inserter(all.samples_us));
      all.gated &= taken->gated;
      all.sample_cost_us = taken->sample_cost_us;
    } else if (++failures == most_failures_in_a_row) {
      throw DeviceFault(Status::not_run,
                        "It cannot be timed by its trace: CUPTI keeps losing records, or the "
                        "launches differ from each other. Use --timer events.");
    }
    // A short trace is more often whole. It takes two samples to show that one lacks a record.
    const std::uint64_t left = schedule.samples - std::min(schedule.samples, all.samples_us.size());
    part.samples = std::max<std::uint64_t>(std::min(left, part.samples / (taken ? 1 : 2)), 2);
  }
  all.samples_us.resize(schedule.samples);
  return all;
}

}  // namespace warpgauge
