#include "health/peers.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/mapped.hpp"
#include "base/text.hpp"
#include "compare/environment.hpp"
#include "report/figures.hpp"

namespace warpgauge {
namespace {

// A GPU must not have less of these than its peers.
struct Amount {
  const char* what;
  const char* unit;
  std::optional<double> (*of)(const DeviceDescription&);
};

template <auto field, std::uint64_t unit = 1>
std::optional<double> amount_of(const DeviceDescription& device) {
  if (!(device.*field)) return std::nullopt;
  return static_cast<double>(*(device.*field)) / unit;
}

constexpr auto amounts = std::to_array<Amount>({
    {"power limit", " W", amount_of<&DeviceDescription::power_limit_w>},
    {"highest SM clock", " MHz", amount_of<&DeviceDescription::max_sm_clock_mhz>},
    {"highest memory clock", " MHz", amount_of<&DeviceDescription::max_memory_clock_mhz>},
    {"multiprocessor count", "", amount_of<&DeviceDescription::multiprocessors>},
    {"memory", " MiB", amount_of<&DeviceDescription::memory_bytes, 1U << 20U>},
});

// Drivers reserve slightly different shares of the memory.
constexpr double least_share = 0.985;

// These must be as most have them. An empty value is unknown.
struct Mode {
  const char* what;
  Health if_odd;
  std::string (*of)(const Report&);
};

template <std::optional<bool> DeviceDescription::*field>
std::string switch_of(const Report& report) {
  if (!(report.device.*field)) return "";
  return *(report.device.*field) ? "on" : "off";
}

constexpr auto modes = std::to_array<Mode>({
    {"ECC", Health::bad, switch_of<&DeviceDescription::ecc>},
    {"MIG", Health::bad, switch_of<&DeviceDescription::mig>},
    {"driver", Health::warning, [](const Report& report) { return report.software.driver; }},
    {"build", Health::warning,
     [](const Report& report) { return report.software.worker_hash.substr(0, 8); }},
    {"timer", Health::warning,
     [](const Report& report) { return std::string(name_of(report.timer)); }},
});

// The value that a quarter are at least as good as, by `better`.
template <typename Order>
std::optional<double> best_quarter(std::vector<double> values, Order better) {
  if (values.empty()) return std::nullopt;
  std::ranges::sort(values, better);
  return values[(values.size() - 1) / 4];
}

// With an even count, the faster of the two in the middle, so that half can be slow.
double lower_median(std::vector<double> values) {
  std::ranges::sort(values);
  return values[(values.size() - 1) / 2];
}

template <typename Map>
std::vector<double> known_of(std::span<const Gpu> gpus, Map value_of) {
  std::vector<double> values;
  for (const Gpu& gpu : gpus) {
    if (const std::optional<double> value = value_of(gpu)) values.push_back(*value);
  }
  return values;
}

// Each GPU is one process of the usual one. Enough of them also show how far GPUs lie apart.
Baseline usual_baseline(const std::vector<Baseline>& gpus) {
  constexpr std::size_t enough_gpus = 8;
  constexpr double normal_per_median_deviation = 1.4826;
  const double usual_us = lower_median(mapped(gpus, &Baseline::time_us));
  const double scatter = lower_median(mapped(
      gpus, [&](const Baseline& gpu) { return std::abs(std::log(gpu.time_us / usual_us)); }));
  return {.time_us = usual_us,
          .level = std::log(usual_us),
          .weight = gpus[0].weight,
          .slow_end_us = lower_median(mapped(gpus, &Baseline::slow_end_us)),
          .noise = {median(mapped(gpus, [](const Baseline& gpu) { return gpu.noise.variance; })),
                    2 * gpus[0].noise.degrees_of_freedom},
          .hidden_error = gpus.size() < enough_gpus ? 0 : normal_per_median_deviation * scatter};
}

}  // namespace

Gpu::Gpu(const Side& own)
    : latest(own.reports.back()),
      pooled(own),
      copy_gb_per_s(typical(condition_values(own, &RoundConditions::copy_gb_per_s))) {}

bool is_large(const PooledCase& pooled) {
  const CaseResult& result = *pooled.result;
  const std::uint64_t least_bytes = 4 * pooled.report->device.l2_bytes.value_or(0);
  return pooled.report->device.kind == Backend::cuda && !pooled.process_us.empty() && result.id &&
         result.id->cache == Cache::cold &&
         result.bytes_moved >= std::max<std::uint64_t>(least_bytes, 1U << 24U);
}

Peers::Peers(std::span<const Gpu> gpus)
    : timer_(most_common(mapped(gpus, [](const Gpu& gpu) { return gpu.latest->timer; }))),
      build_(most_common(
          mapped(gpus, [](const Gpu& gpu) { return gpu.latest->software.worker_hash; }))),
      copy_gb_per_s_(
          best_quarter(known_of(gpus, std::mem_fn(&Gpu::copy_gb_per_s)), std::greater())) {
  std::unordered_map<std::string_view, std::vector<double>> times_us;
  std::unordered_map<std::string_view, std::vector<Baseline>> of_build;
  for (const Gpu& gpu : gpus) {
    for (const auto& [result, report, process_us, host_us, same_bits] : gpu.pooled.cases()) {
      if (report->timer != timer_ || process_us.empty()) continue;
      times_us[result->name].push_back(median(process_us));
      if (report->software.worker_hash == build_)
        of_build[result->name].push_back(baseline_of(process_us, {}));
    }
  }
  for (const auto& [name, each] : times_us) fast_us_[name] = *best_quarter(each, std::less());
  for (const auto& [name, each] : of_build) {
    if (each.size() > 1) usual_[name] = usual_baseline(each);
  }
  for (const Amount& amount : amounts) {
    amounts_.push_back(
        best_quarter(known_of(gpus, [&](const Gpu& gpu) { return amount.of(gpu.latest->device); }),
                     std::greater()));
  }
  for (const Mode& mode : modes) {
    auto values = mapped(gpus, [&](const Gpu& gpu) { return mode.of(*gpu.latest); });
    std::erase(values, "");
    modes_.push_back(values.empty() ? "" : most_common(values));
  }
}

// What a change of timer can explain counts in its favour.
std::optional<double> Peers::speed_of(const Gpu& gpu) const {
  std::vector<double> speeds;
  for (const PooledCase& each : gpu.pooled.cases()) {
    if (!is_large(each) || !fast_us_.contains(each.result->name)) continue;
    const double own_us = median(each.process_us);
    const double fast_us = fast_us_.at(each.result->name);
    const Interval excused = timer_difference_us(timer_, each.report->timer, *each.result, fast_us);
    speeds.push_back(std::clamp(own_us, fast_us + excused.low, fast_us + excused.high) / own_us);
  }
  const std::optional<double> speed = typical(speeds);
  if (!gpu.copy_gb_per_s || !copy_gb_per_s_ || gpu.latest->device.kind != Backend::cuda)
    return speed;
  return std::min(speed.value_or(INFINITY), *gpu.copy_gb_per_s / *copy_gb_per_s_);
}

std::vector<CaseComparison> Peers::judge_cases(const Gpu& gpu, const CompareOptions& options,
                                               double rate) const {
  std::vector<CaseComparison> cases;
  for (const PooledCase& each : gpu.pooled.cases()) {
    const std::string& name = each.result->name;
    if (each.process_us.empty() || !usual_.contains(name) ||
        each.report->software.worker_hash != build_ || (options.filter && !options.filter(name)) ||
        mute_for(options.policy, name) != nullptr)
      continue;
    Baseline base = usual_.at(name);
    // The allowance between hosts is for two of them, and this is one against the median.
    const DriverCost* const cost = driver_cost_named(name);
    const double allowed = cost != nullptr
                               ? host_allowance(*cost, false).fraction / 2
                               : another_device_allowance(*each.report).error_at(base.time_us);
    base.hidden_error =
        std::max({base.hidden_error, allowed,
                  each.result->on_host ? 0 : gpu.pooled.rounding_us() / base.time_us});
    if (!each.result->on_host)
      base.excused_us = timer_difference_us(timer_, each.report->timer, *each.result, base.time_us);
    CaseComparison& compared = cases.emplace_back(CaseComparison{
        .name = name, .id = each.result->id, .threshold = threshold_for(options.policy, name)});
    apply_change(compared, judge(base, each.process_us, compared.threshold, rate));
  }
  return cases;
}

std::vector<HealthCheck> Peers::odd_settings(const Gpu& gpu) const {
  std::vector<HealthCheck> odd;
  const auto add = [&](const char* what, Health health, const std::string& own,
                       const std::string& usual) {
    odd.push_back({what, health,
                   fmt::format("Its {} is {}, where its peers have {}.", what, own, usual),
                   fmt::format("{} {} (others: {})", what, own, usual)});
  };
  for (std::size_t at = 0; at < amounts.size(); ++at) {
    const auto& [what, unit, of] = amounts.at(at);
    if (const std::optional<double> own = of(gpu.latest->device);
        own && *own < least_share * *amounts_[at])
      add(what, Health::bad, fmt::format("{:.0f}{}", *own, unit),
          fmt::format("{:.0f}{}", *amounts_[at], unit));
  }
  for (std::size_t at = 0; at < modes.size(); ++at) {
    const auto& [what, if_odd, of] = modes.at(at);
    if (const std::string own = of(*gpu.latest); !own.empty() && own != modes_[at])
      add(what, if_odd, own, modes_[at]);
  }
  return odd;
}

}  // namespace warpgauge
