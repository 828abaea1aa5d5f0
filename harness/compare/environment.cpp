#include "compare/environment.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <set>

#include "base/text.hpp"
#include "report/figures.hpp"

namespace warpgauge {
namespace {

using Property = std::function<std::string(const Report&)>;

template <std::string Software::*field>
std::string software(const Report& report) {
  return report.software.*field;
}

template <std::string DeviceDescription::*field>
std::string device(const Report& report) {
  return report.device.*field;
}

template <std::optional<bool> DeviceDescription::*field>
std::string device_mode(const Report& report) {
  const std::optional<bool>& mode = report.device.*field;
  if (!mode) return "";
  return *mode ? "on" : "off";
}

std::string power_limit(const Report& report) {
  return report.device.power_limit_w ? fmt::format("{:.0f} W", *report.device.power_limit_w) : "";
}

std::string seed(const Report& report) {
  return report.source == Source::warpgauge ? std::to_string(report.seed) : "";
}

std::string timer(const Report& report) {
  return report.timer == Timer::host ? "" : std::string(name_of(report.timer));
}

template <auto field>
std::string device_count(const Report& report) {
  return report.device.*field ? std::to_string(*(report.device.*field)) : "";
}

std::string program(const Report& report) { return report.program; }
std::string worker(const Report& report) { return report.software.worker_hash.substr(0, 8); }
std::string host(const Report& report) { return report.host; }
std::string boot(const Report& report) { return report.boot; }
std::string source(const Report& report) { return std::string(name_of(report.source)); }

struct Recorded {
  const char* what;
  std::string (*property)(const Report&);
  Topic topic = Topic::other;
};

constexpr auto properties = std::to_array<Recorded>({
    {"GPU", device<&DeviceDescription::name>, Topic::gpu_model},
    {"timer", timer, Topic::timer},
    {"driver", software<&Software::driver>, Topic::driver},
    {"driver's CUDA version", software<&Software::driver_api>, Topic::driver},
    {"kernel module", software<&Software::kernel_module>, Topic::kernel_module},
    {"toolkit", software<&Software::nvcc>},
    {"CUDA runtime", software<&Software::runtime>},
    {"CUPTI", software<&Software::cupti>},
    {"CUB", software<&Software::cub>},
    {"code that ran", software<&Software::code>},
    {"built for", software<&Software::built_for>},
    {"build type", software<&Software::build_type>},
    {"host compiler", software<&Software::host_compiler>},
    {"warpgauge", software<&Software::warpgauge>},
    {"commit", software<&Software::commit>},
    {"worker", worker},
    {"file format", source},
    {"host", host},
    {"UUID", device<&DeviceDescription::uuid>},
    {"program", program},
    {"Google Benchmark", software<&Software::google_benchmark>},
    {"compute capability", device<&DeviceDescription::compute_capability>},
    {"multiprocessors", device_count<&DeviceDescription::multiprocessors>},
    {"memory bytes", device_count<&DeviceDescription::memory_bytes>},
    {"L2 bytes", device_count<&DeviceDescription::l2_bytes>},
    {"VBIOS", device<&DeviceDescription::vbios>},
    {"ECC", device_mode<&DeviceDescription::ecc>},
    {"MIG", device_mode<&DeviceDescription::mig>},
    {"power limit", power_limit},
    {"seed", seed},
});

std::string megahertz(double value) { return fmt::format("{:.0f} MHz", value); }
std::string watts(double value) { return fmt::format("{:.0f} W", value); }
std::string bytes(double value) { return format_bytes(static_cast<std::uint64_t>(value)); }

struct Measured {
  const char* what;
  std::optional<double> RoundConditions::*condition;
  double usual_drift;
  std::string (*format)(double);
  Topic topic = Topic::other;
};

constexpr auto measured_properties = std::to_array<Measured>({
    {"SM clock", &RoundConditions::sm_clock_mhz, 0.01, megahertz},
    {"memory clock", &RoundConditions::memory_clock_mhz, 0.01, megahertz},
    {"a context's memory", &RoundConditions::context_bytes, 0.02, bytes, Topic::footprint},
    {"a graph's memory", &RoundConditions::graph_bytes, 0.1, bytes, Topic::footprint},
    {"power under load", &RoundConditions::load_power_w, 0.1, watts, Topic::footprint},
});

std::set<std::string> known_values(const Side& side, const Property& property) {
  std::set<std::string> values;
  for (const Report* report : side.reports) values.insert(property(*report));
  values.erase("");
  return values;
}

bool differs(const Side& base, const Side& next, const Property& property) {
  const std::set<std::string> before = known_values(base, property);
  const std::set<std::string> after = known_values(next, property);
  return !before.empty() && !after.empty() && before != after;
}

std::string listed(const std::set<std::string>& values) {
  return join_some({values.begin(), values.end()}, 3);
}

std::set<std::string> throttle_reasons(const Side& side) {
  std::set<std::string> reasons;
  for (const Report* report : side.reports) reasons.merge(throttle_reasons(*report));
  return reasons;
}

void add_condition_differences(const Side& base, const Side& next,
                               std::vector<EnvironmentDifference>& differences) {
  for (const auto& [what, condition, usual_drift, format, topic] : measured_properties) {
    const std::optional<double> before = typical(condition_values(base, condition));
    const std::optional<double> after = typical(condition_values(next, condition));
    if (before && after && std::abs(*after - *before) > usual_drift * *before)
      differences.push_back({what, format(*before), format(*after), topic});
  }
  const std::set<std::string> before = throttle_reasons(base);
  const std::set<std::string> after = throttle_reasons(next);
  if (before == after) return;
  differences.push_back({"throttling", before.empty() ? "none" : listed(before),
                         after.empty() ? "none" : listed(after)});
}

// An option that only some runs have is a switch, and is off in the others.
void add_option_differences(const Side& base, const Side& next,
                            std::vector<EnvironmentDifference>& differences) {
  std::map<std::string, std::string> titles;
  for (const Side* side : {&base, &next}) {
    for (const Report* report : side->reports) {
      for (const auto& [name, text] : report->options)
        titles[name] = (report->source == Source::warpgauge ? "--" : "") + name;
    }
  }
  for (const char* told_already : {"seed", "timer", "device", "anonymize"})
    titles.erase(told_already);
  for (const auto& [name, title] : titles) {
    const Property option = [&key = name](const Report& report) -> std::string {
      const auto found = report.options.find(key);
      if (found != report.options.end()) return found->second.empty() ? "none" : found->second;
      return report.source == Source::warpgauge && !report.options.empty() ? "not given" : "";
    };
    if (differs(base, next, option))
      differences.push_back(
          {title, listed(known_values(base, option)), listed(known_values(next, option))});
  }
}

bool any_report(const Side& side, bool (*holds)(const Report&)) {
  return std::ranges::any_of(side.reports, [&](const Report* report) { return holds(*report); });
}

bool ran_external_program(const Report& report) {
  return report.source != Source::warpgauge && !report.software.worker_hash.empty();
}

bool has_fixed_scratch(const Report& report) { return !report.software.moves_scratch; }

// A scratch that stays in one place costs each case an amount of its own.
constexpr Allowance placement_allowance{.placement_us = 0.35};

// Rounds within one machine start cannot show what a restart changes.
Allowance restart_allowance(Timer timer, bool fixed_scratch) {
  if (timer != Timer::kernel)
    return {.fraction = 0.003, .time_us = timer == Timer::events ? 0.05 : 0};
  return Allowance{.fraction = 0.003, .time_us = 0.015} +
         (fixed_scratch ? placement_allowance : Allowance{});
}

// Cards of one model differ steadily, by up to 3% in the recordings.
constexpr Allowance card_allowance{.fraction = 0.012};

bool has_throttled_samples(const Report& report) { return throttled_cases(report) > 0; }
bool shared_its_gpu(const Report& report) { return most_other_processes(report) > 0U; }

}  // namespace

SideDescription describe_side(const Side& side) {
  SideDescription description{
      side.label, listed(known_values(side, device<&DeviceDescription::name>)),
      listed(known_values(side, software<&Software::driver>)), side.reports.size()};
  description.knows_kernel_module = !known_values(side, software<&Software::kernel_module>).empty();
  description.ran_ptx = known_values(side, software<&Software::code>).contains("ptx");
  for (const Report* report : side.reports) {
    std::size_t rounds = 0;
    for (const CaseResult& result : report->cases) rounds = std::max(rounds, result.rounds.size());
    description.processes += rounds;
  }
  return description;
}

std::vector<EnvironmentDifference> environment_differences(const Side& base, const Side& next) {
  std::vector<EnvironmentDifference> differences;
  for (const auto& [what, property, topic] : properties) {
    if (!differs(base, next, property)) continue;
    differences.push_back(
        {what, listed(known_values(base, property)), listed(known_values(next, property)), topic});
  }
  for (const char* name : {"Python", "PyTorch", "Triton", "CuPy", "NumPy"}) {
    const Property version = [name](const Report& report) -> std::string {
      const std::map<std::string, std::string>& versions = report.software.python;
      return versions.contains(name) ? versions.at(name) : "";
    };
    if (differs(base, next, version))
      differences.push_back(
          {name, listed(known_values(base, version)), listed(known_values(next, version))});
  }
  add_option_differences(base, next, differences);
  add_condition_differences(base, next, differences);
  return differences;
}

std::optional<std::string> confounding_warning(
    const std::vector<EnvironmentDifference>& differences) {
  std::vector<std::string> others;
  for (const EnvironmentDifference& difference : differences) {
    if (difference.topic == Topic::other || difference.topic == Topic::gpu_model ||
        difference.topic == Topic::timer)
      others.push_back(difference.what);
  }
  if (others.empty()) return std::nullopt;
  return fmt::format("More than the driver differs ({}), so a change may have another cause.",
                     join(others, ", "));
}

std::vector<std::string> side_warnings(const Side& side, std::string_view side_name) {
  std::vector<std::string> warnings;
  const auto add = [&](std::string_view what) {
    warnings.push_back(fmt::format("The {} side {}.", side_name, what));
  };
  for (const auto& [what, property] :
       {std::pair<const char*, Property>{"GPU models", device<&DeviceDescription::name>},
        {"drivers", software<&Software::driver>},
        {"timers", timer},
        {"workers", worker}}) {
    const std::set<std::string> values = known_values(side, property);
    if (values.size() > 1) add(fmt::format("mixes {} ({})", what, listed(values)));
  }
  if (any_report(side, [](const Report& report) { return !report.complete; })) {
    add("ended before every round was measured");
  }
  if (any_report(side, ran_external_program))
    add("is another tool's program, whose results are not validated");
  if (any_report(side, has_throttled_samples)) add("has samples taken while the GPU was throttled");
  if (any_report(side, [](const Report& report) { return ungated_cases(report) > 0; }))
    add("has ungated samples, which may include host delay");
  if (any_report(side, shared_its_gpu)) add("shared its GPU with other processes");
  return warnings;
}

bool are_same_gpus(const Side& base, const Side& next) {
  const std::set<std::string> cards = known_values(base, device<&DeviceDescription::uuid>);
  return !cards.empty() && cards == known_values(next, device<&DeviceDescription::uuid>);
}

StatedAllowance allowance_in_turns(const Side& base, const Side& next) {
  const auto moves = [](const Report& report) { return report.software.moves_scratch; };
  const bool is_mixed = (any_report(base, moves) && any_report(next, has_fixed_scratch)) ||
                        (any_report(next, moves) && any_report(base, has_fixed_scratch));
  if (!is_mixed) return {};
  return {placement_allowance, "a side that kept its scratch in one place"};
}

StatedAllowance allowance_between(const Side& base, const Side& next) {
  const auto on_cpu = [](const Report& report) { return report.device.kind == Backend::cpu; };
  if (any_report(base, on_cpu) || any_report(next, on_cpu)) {
    return {cpu_load_allowance, "other load on the CPU"};
  }
  const Timer timer = base.reports.empty() ? Timer::events : base.reports.front()->timer;
  const std::set<std::string> known = known_values(base, device<&DeviceDescription::uuid>);
  const std::set<std::string> cards = known_values(next, device<&DeviceDescription::uuid>);
  const bool fixed_scratch =
      any_report(base, has_fixed_scratch) || any_report(next, has_fixed_scratch);
  const StatedAllowance mixed = allowance_in_turns(base, next);
  const Allowance restart = restart_allowance(timer, fixed_scratch) + mixed.allowance;
  if (!known.empty() && !std::ranges::includes(known, cards))
    return {restart + card_allowance, "another card"};
  // Imported files name no machine start. A new driver implies one, unless only its library is new.
  const std::set<std::string> modules = known_values(base, software<&Software::kernel_module>);
  const bool keeps_module =
      !modules.empty() && modules == known_values(next, software<&Software::kernel_module>);
  if (differs(base, next, boot) ||
      (!keeps_module && differs(base, next, software<&Software::driver>))) {
    return {restart, "separate machine starts"};
  }
  return mixed;
}

Allowance another_device_allowance(const Report& report) {
  if (report.device.kind == Backend::cpu) return cpu_load_allowance;
  return restart_allowance(report.timer, has_fixed_scratch(report)) + card_allowance;
}

Interval timer_difference_us(Timer base, Timer next, const CaseResult& result, double time_us) {
  if (base == next || base == Timer::host || next == Timer::host) return {};
  double launches = result.passes.empty() ? 3 : 0;  // a library hides its own
  double threads = 0;
  for (const auto& [grid, block, count, registers, shared_bytes, occupancy, code] : result.passes) {
    launches += static_cast<double>(count);
    threads += static_cast<double>(grid.x * grid.y * grid.z * std::min<std::uint64_t>(count, 2)) *
               static_cast<double>(block.x * block.y * block.z);
  }
  // Events include the launch and wider gaps between passes; tracing costs each block a little.
  // The buffers lie elsewhere too. docs/method.md has the measurements.
  const double events_add_us = 3.5 + 1.5 * launches + 0.02 * time_us;
  const double tracing_adds_us = std::min(0.06 * time_us, 3e-7 * threads);
  return next == Timer::kernel ? Interval{-events_add_us, tracing_adds_us}
                               : Interval{-tracing_adds_us, events_add_us};
}

}  // namespace warpgauge
