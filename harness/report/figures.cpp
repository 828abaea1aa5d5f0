#include "report/figures.hpp"

#include <algorithm>

#include "base/mapped.hpp"

namespace warpgauge {
namespace {

// A coarse timer reads a short time as 0 now and then.
bool has_real_times(const CaseResult& result, const TimerGrid& grid) {
  const auto is_reading = [&](double us) {
    return can_be_real(us) || (us == 0 && grid.is_coarse());
  };
  return result.status == Status::ok && !result.rounds.empty() &&
         std::ranges::all_of(result.rounds, [&](const RoundSamples& round) {
           return !round.samples_us.empty() && std::ranges::all_of(round.samples_us, is_reading) &&
                  (!grid.is_coarse() || can_be_real(grid.time_of(round.samples_us)));
         });
}

}  // namespace

bool can_be_real(double time_us) { return time_us > 1e-15 && time_us < 1e18; }

std::vector<double> round_medians_us(const CaseResult& result, const TimerGrid& grid) {
  return mapped(result.rounds, [&](const RoundSamples& round) {
    return (result.on_host ? TimerGrid{} : grid).time_of(round.samples_us);
  });
}

std::vector<double> host_times_us(const CaseResult& result) {
  std::vector<double> times_us;
  for (const RoundSamples& round : result.rounds) {
    if (can_be_real(round.host_us.value_or(0))) times_us.push_back(*round.host_us);
  }
  return times_us;
}

std::optional<double> attainable_gb_per_s(std::optional<double> peak, std::optional<double> copy) {
  constexpr double best_share_of_a_copy = 0.93;
  return peak > 0 ? std::optional(std::max(*peak, copy.value_or(0) / best_share_of_a_copy))
                  : std::nullopt;
}

std::optional<double> least_possible_us(const CaseResult& result, const DeviceDescription& device,
                                        const RunFigures& run) {
  const std::optional<double> peak = attainable_gb_per_s(device.peak_gb_per_s, run.copy_gb_per_s);
  if (!result.id || result.id->cache != Cache::cold || !result.bytes_moved || !device.l2_bytes ||
      !peak)
    return std::nullopt;
  // Up to all of L2 can be output that is not written back yet, and a clock can be raised a little.
  const double bytes =
      static_cast<double>(*result.bytes_moved) - static_cast<double>(*device.l2_bytes);
  return bytes / 1e3 / (1.1 * *peak);
}

std::vector<double> observations_us(const CaseResult& result, const DeviceDescription& device,
                                    const RunFigures& run) {
  if (!has_real_times(result, run.grid)) return {};
  std::vector<double> times_us = round_medians_us(result, run.grid);
  if (median(times_us) < least_possible_us(result, device, run).value_or(0)) return {};
  return times_us;
}

std::vector<double> condition_values(const Report& report,
                                     std::optional<double> RoundConditions::*condition) {
  std::vector<double> values;
  for (const RoundConditions& round : report.conditions) {
    if (const std::optional<double>& value = round.*condition) values.push_back(*value);
  }
  return values;
}

std::set<std::string> throttle_reasons(const Report& report) {
  std::set<std::string> reasons;
  for (const RoundConditions& round : report.conditions) {
    reasons.insert(round.throttle_reasons.begin(), round.throttle_reasons.end());
  }
  return reasons;
}

std::uint64_t throttled_cases(const Report& report) {
  return std::ranges::count_if(report.cases, [](const CaseResult& result) {
    return std::ranges::any_of(result.rounds, &RoundSamples::throttled);
  });
}

std::uint64_t ungated_cases(const Report& report) {
  return std::ranges::count_if(report.cases, [](const CaseResult& result) {
    return !std::ranges::all_of(result.rounds, &RoundSamples::gated);
  });
}

std::optional<std::uint64_t> most_other_processes(const Report& report) {
  std::optional<std::uint64_t> most;
  for (const auto& round : report.conditions) most = std::max(most, round.other_processes);
  return most;
}

RunFigures run_figures(const Report& report) {
  return {typical(condition_values(report, &RoundConditions::launch_cost_us)),
          typical(condition_values(report, &RoundConditions::empty_kernel_us)),
          typical(condition_values(report, &RoundConditions::copy_gb_per_s)), timer_grid(report)};
}

std::optional<CaseFigures> case_figures(const CaseResult& result, const DeviceDescription& device,
                                        const RunFigures& run) {
  if (!has_real_times(result, run.grid)) return std::nullopt;
  const std::vector<double> medians = round_medians_us(result, run.grid);
  CaseFigures figures{.median_us = median(medians), .interval_us = median_interval(medians)};
  figures.host_us = typical(host_times_us(result));
  figures.throttled = std::ranges::any_of(result.rounds, &RoundSamples::throttled);
  figures.on_stream = std::ranges::any_of(result.rounds, &RoundSamples::on_stream);
  figures.beyond_peak = figures.median_us < least_possible_us(result, device, run).value_or(0);
  if (!result.bytes_moved) return figures;

  const double kilobytes = static_cast<double>(*result.bytes_moved) / 1e3;  // GB/s is kB/us
  figures.gb_per_s = kilobytes / figures.median_us;
  if (result.on_host) return figures;
  figures.fits_in_l2 = device.l2_bytes && *result.bytes_moved <= *device.l2_bytes;
  if (!device.peak_gb_per_s || *device.peak_gb_per_s <= 0) return figures;

  const double transfer_us = kilobytes / *device.peak_gb_per_s;
  figures.percent_of_peak = 100 * transfer_us / figures.median_us;
  if (run.empty_kernel_us && result.id && result.id->cache == Cache::cold) {
    // The limit is an estimate: a launch can overlap its loads, and output can stay in L2.
    figures.percent_of_limit =
        100 * std::min((*run.empty_kernel_us + transfer_us) / figures.median_us, 1.0);
  }
  return figures;
}

}  // namespace warpgauge
