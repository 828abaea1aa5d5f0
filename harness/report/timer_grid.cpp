#include "report/timer_grid.hpp"

#include <algorithm>
#include <cmath>
#include <set>

#include "report/figures.hpp"

namespace warpgauge {
namespace {

// A hot sample is the mean of several launches, and so lies between the steps.
bool is_read_directly(const CaseResult& result) {
  return !result.on_host && !result.rounds.empty() &&
         (!result.id || result.id->cache == Cache::cold);
}

std::optional<double> step_in_readings(const Report& report) {
  constexpr std::size_t readings_of_a_case = 64;
  std::vector<double> readings_us;
  for (const CaseResult& result : report.cases) {
    if (!is_read_directly(result)) continue;
    const std::span samples_us(result.rounds.front().samples_us);
    std::ranges::copy(samples_us.first(std::min(samples_us.size(), readings_of_a_case)),
                      std::back_inserter(readings_us));
  }
  const std::optional<double> step_us = coarsest_grid(readings_us, coarse_steps_us);
  if (!step_us) return std::nullopt;
  // A few steady cases can lie near a coarse grid by chance, but hardly on neighbouring points.
  std::set<double> points;
  for (const double us : readings_us) {
    if (off_grid(us, *step_us) <= near_grid) points.insert(std::round(us / *step_us));
  }
  const bool has_neighbours =
      std::ranges::any_of(points, [&](double point) { return points.contains(point + 1); });
  return points.size() > 3 || has_neighbours ? step_us : std::nullopt;
}

}  // namespace

double TimerGrid::time_of(const std::vector<double>& samples_us) const {
  if (mixes_placements && !is_coarse()) return midmean(samples_us);
  // A step that no reading took leaves a gap of two. CUDA documents that of events as about 0.5 us.
  if (!is_coarse())
    return interpolated_median(samples_us,
                               2.2 * (timer == Timer::events && step_us > 0 ? 0.5 : step_us));
  std::vector<double> near_us = samples_us;
  const double middle_us = median(samples_us);
  std::erase_if(near_us, [&](double us) { return std::abs(us - middle_us) > 1.25 * step_us; });
  return near_us.empty() ? middle_us : mean(near_us);
}

// A kernel starts anywhere within a fine step, so its readings even out. Events can all fall on
// one.
double TimerGrid::rounding_us() const {
  if (evens_out) return step_us / 16;
  return step_us / (timer == Timer::kernel && !is_coarse() ? 8 : std::sqrt(6.0));
}

TimerGrid timer_grid(const Report& report) {
  if (report.device.kind != Backend::cuda) return {};
  const double recorded_us = typical(condition_values(report, &RoundConditions::timer_step_us))
                                 .value_or(timer_steps_us.back());
  TimerGrid grid{report.timer, std::max(recorded_us, step_in_readings(report).value_or(0))};
  grid.mixes_placements = report.software.moves_scratch;
  if (!grid.is_coarse()) return grid;
  std::vector<double> offsets;
  for (const CaseResult& result : report.cases) {
    if (is_read_directly(result))
      offsets.push_back(off_grid(grid.time_of(result.rounds.front().samples_us), grid.step_us));
  }
  grid.evens_out = typical(offsets) > 2 * near_grid;
  return grid;
}

}  // namespace warpgauge
