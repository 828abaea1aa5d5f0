#include "worker/cuda/timers/trace.hpp"

#include <algorithm>
#include <span>
#include <utility>

namespace warpgauge {
namespace {

using Run = std::span<const Activity>;

double span_us(Run run) {
  return static_cast<double>(std::ranges::max(run, {}, &Activity::end_ns).end_ns -
                             run.front().start_ns) /
         1e3;
}

// The gaps between launches are left out, since tracing widens them. Launches can also overlap.
double launch_us(Run run, std::uint64_t launches) {
  double total_us = span_us(run);
  if (const std::size_t each = run.size() / launches; each * launches == run.size()) {
    double own_us = 0;
    for (std::size_t first = 0; first < run.size(); first += each)
      own_us += span_us(run.subspan(first, each));
    total_us = std::min(total_us, own_us);
  }
  return total_us / static_cast<double>(launches);
}

}  // namespace

std::optional<Timings> samples_in(std::vector<Activity> trace, const Schedule& schedule,
                                  std::optional<std::uint64_t> kernels) {
  const auto is_untimed = [](const Activity& each) {
    return each.start_ns == 0 || each.end_ns < each.start_ns;
  };
  if (std::ranges::any_of(trace, is_untimed)) return std::nullopt;
  std::ranges::sort(trace, {}, &Activity::start_ns);
  const auto opening = std::ranges::find(trace, Role::opening, &Activity::role);
  if (opening == trace.end()) return std::nullopt;

  std::vector<Run> runs;
  const auto is_work = [](const Activity& each) { return each.role == Role::work; };
  for (auto end = opening; (end = std::find_if(end, trace.end(), is_work)) != trace.end();) {
    const auto begin = std::exchange(end, std::find_if_not(end, trace.end(), is_work));
    runs.emplace_back(begin, end);
  }
  const std::size_t runs_per_sample = schedule.cache == Cache::hot ? 2 : 1;
  if (runs.size() != schedule.samples * runs_per_sample) return std::nullopt;
  if (static_cast<std::uint64_t>(trace.end() - opening) <= kernels.value_or(0)) return std::nullopt;

  Timings timings;
  for (std::size_t index = runs_per_sample - 1; index < runs.size(); index += runs_per_sample) {
    if (runs[index].size() != runs.back().size()) return std::nullopt;
    timings.samples_us.push_back(launch_us(runs[index], schedule.launches_per_sample));
  }
  timings.sample_cost_us =
      span_us({opening + 1, trace.end()}) / static_cast<double>(schedule.samples);
  return timings;
}

}  // namespace warpgauge
