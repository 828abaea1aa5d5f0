#include "worker/sampling.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>

#include "report/figures.hpp"
#include "stats/statistics.hpp"

namespace warpgauge {
namespace {

constexpr double fewest_samples = 5;
constexpr double most_samples = 400;

}  // namespace

RoundSamples take_samples(Device& device, const Sampled& sampled, const MeasureSettings& settings) {
  // The batch follows from the case alone: the timer's share of a sample must be the same in
  // every run that is compared.
  const Cache cache = sampled.result.id->cache;
  const bool is_short = sampled.result.bytes_moved <= 256U << 20U;
  Schedule schedule{
      .cache = cache,
      .samples = is_short ? 3U : 1U,
      .launches_per_sample = cache == Cache::hot && is_short && !sampled.in_place ? 8U : 1U,
      .passes_per_launch =
          sampled.more_steps + (sampled.plan.passes.empty() ? 4 : sampled.plan.passes.size()),
      .gated = settings.edge_case == EdgeCase::none,
      .capturable = sampled.capturable,
      .before_sample = sampled.before_sample,
  };
  const auto start = std::chrono::steady_clock::now();
  Timings timings = device.time(sampled.launch, schedule);
  const std::chrono::duration<double, std::micro> pilot = std::chrono::steady_clock::now() - start;

  if (settings.edge_case == EdgeCase::none) {
    const double cost_us =
        timings.sample_cost_us.value_or(pilot.count() / static_cast<double>(schedule.samples));
    schedule.gated = timings.gated;
    const auto samples = static_cast<std::uint64_t>(std::clamp(
        1e3 * settings.sample_ms / std::max(cost_us, 1e-3), fewest_samples, most_samples));
    timings = settings.sample(sampled.result.name, samples, [&](std::uint64_t count) {
      schedule.samples = count;
      return device.time(sampled.launch, schedule);
    });
  }
  for (double& time_us : timings.samples_us) time_us = rounded_to_nanoseconds(time_us);
  return {settings.round, std::move(timings.samples_us), !device.throttle_reasons().empty(),
          timings.gated, device.timer() == Timer::kernel && !schedule.capturable};
}

std::string beyond_the_peak(const Device& device, const CaseResult& result,
                            const RoundSamples& round) {
  const double least_us = least_possible_us(result, {.l2_bytes = device.info().l2_bytes,
                                                     .peak_gb_per_s = device.peak_gb_per_s()})
                              .value_or(0);
  const double time_us = median(round.samples_us);
  if (time_us >= least_us) return "";
  return fmt::format(
      "A cold launch took {:.1f} µs, and the memory needs {:.1f} µs at the least. The "
      "kernel skips work, or keeps results from an earlier launch.",
      time_us, least_us);
}

}  // namespace warpgauge
