// Figures that follow from a report's observations. Every writer and renderer takes them from here.
#pragma once

#include <optional>
#include <vector>

#include "core/statistics.hpp"
#include "report/report.hpp"

namespace warpgauge {

// Medians over the rounds.
struct RunFigures {
  std::optional<double> launch_cost_us;
  std::optional<double> empty_kernel_us;
  std::optional<double> copy_gb_per_s;
};

struct CaseFigures {
  double median_us = 0;  // of the rounds' medians
  std::optional<Interval> interval_us;
  std::optional<double> gb_per_s;
  std::optional<double> percent_of_peak;  // never clamped: data in L2 can pass 100
  // The empty-kernel time plus bytes over peak bandwidth, as a share of the median. Cold only.
  std::optional<double> percent_of_limit;
  bool fits_in_l2 = false;
  bool throttled = false;
};

std::vector<double> round_medians_us(const CaseResult& result);

// From a zeptosecond to thirty thousand years, which keeps every ratio of two times finite.
bool can_be_real(double time_us);

// What a verdict rests on: each round's median, placed between the steps of a GPU's timer. Empty
// unless the case is `ok` and every sample can be real.
std::vector<double> observations_us(const CaseResult& result, const DeviceDescription& device);

// The rounds' values of one condition, where they are known.
std::vector<double> condition_values(const Report& report,
                                     std::optional<double> RoundConditions::*condition);

RunFigures run_figures(const Report& report);

// Nothing unless the case is `ok` and every sample is a time that can be real.
std::optional<CaseFigures> case_figures(const CaseResult& result, const DeviceDescription& device,
                                        const RunFigures& run);

}  // namespace warpgauge
