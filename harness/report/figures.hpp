// Figures that follow from a report's observations. Every writer and renderer takes them from here.
#pragma once

#include <optional>
#include <set>
#include <variant>
#include <vector>

#include "report/report.hpp"
#include "report/timer_grid.hpp"
#include "stats/statistics.hpp"

namespace warpgauge {

// Medians over the rounds.
struct RunFigures {
  std::optional<double> launch_cost_us;
  std::optional<double> empty_kernel_us;
  std::optional<double> copy_gb_per_s;
  TimerGrid grid;
};

struct CaseFigures {
  double median_us = 0;  // of the rounds' medians
  std::optional<Interval> interval_us;
  std::optional<double> gb_per_s;
  std::optional<double> percent_of_peak;  // never clamped: data in L2 can pass 100
  // The empty-kernel time plus bytes over peak bandwidth, as a share of the median. Cold only.
  std::optional<double> percent_of_limit;
  // The time of CUB's fastest mode over this case's, within each round: above 1 is faster.
  // `summarize` fills it in.
  std::optional<double> speedup_over_cub;
  // The same over the summary's baseline, which may be another variant.
  std::optional<double> speedup;
  std::optional<Interval> speedup_interval;
  std::optional<double> host_us;  // the median of the rounds'
  bool fits_in_l2 = false;
  bool throttled = false;
  bool on_stream = false;
  bool beyond_peak = false;  // faster than the memory can deliver
};

enum class Unit : std::uint8_t { none, time, ratio };

struct Figure {
  template <typename T>
  using At = T CaseFigures::*;

  const char* key;    // in JSON and CSV
  const char* title;  // on a page
  std::variant<At<double>, At<std::optional<double>>, At<std::optional<Interval>>, At<bool>> at;
  Unit unit = Unit::none;
  bool stored = true;  // beside the samples in a report, for other programs
};

// The report, its CSV and its page each have every figure of this table.
inline constexpr auto figure_table = std::to_array<Figure>({
    {"median_us", "median", &CaseFigures::median_us, Unit::time},
    {"interval_us", "interval", &CaseFigures::interval_us, Unit::time},
    {"gb_per_s", "GB/s", &CaseFigures::gb_per_s},
    {"percent_of_peak", "% of peak", &CaseFigures::percent_of_peak},
    {"percent_of_limit", "% of limit", &CaseFigures::percent_of_limit},
    {"speedup_over_cub", "vs CUB", &CaseFigures::speedup_over_cub, Unit::ratio, false},
    {"host_us", "host", &CaseFigures::host_us, Unit::time},
    {"fits_in_l2", "fits in L2", &CaseFigures::fits_in_l2},
    {"throttled", "throttled", &CaseFigures::throttled, Unit::none, false},
    {"on_stream", "traced on the stream", &CaseFigures::on_stream, Unit::none, false},
    {"beyond_peak", "too fast to be real", &CaseFigures::beyond_peak, Unit::none, false},
});

// From a zeptosecond to thirty thousand years, which keeps every ratio of two times finite.
bool can_be_real(double time_us);

// Each round's median, placed between the steps of the timer. A case's one time is their median.
std::vector<double> round_medians_us(const CaseResult& result, const TimerGrid& grid);

// The host's time to queue one launch, in each round that has a real one.
std::vector<double> host_times_us(const CaseResult& result);

// A card can run above the clock that its peak is stated for, which its copies then show.
std::optional<double> attainable_gb_per_s(std::optional<double> peak, std::optional<double> copy);

// What the memory needs for a cold case, where that is known.
std::optional<double> least_possible_us(const CaseResult& result, const DeviceDescription& device,
                                        const RunFigures& run = {});

// What a verdict rests on: those medians. Empty unless the case is `ok` and its times can be real.
std::vector<double> observations_us(const CaseResult& result, const DeviceDescription& device,
                                    const RunFigures& run);

// The rounds' values of one condition, where they are known.
std::vector<double> condition_values(const Report& report,
                                     std::optional<double> RoundConditions::*condition);

// Of any round.
std::set<std::string> throttle_reasons(const Report& report);
std::uint64_t throttled_cases(const Report& report);
std::uint64_t ungated_cases(const Report& report);
std::optional<std::uint64_t> most_other_processes(const Report& report);

RunFigures run_figures(const Report& report);

// Nothing unless the case is `ok` and every sample is a time that can be real.
std::optional<CaseFigures> case_figures(const CaseResult& result, const DeviceDescription& device,
                                        const RunFigures& run);

}  // namespace warpgauge
