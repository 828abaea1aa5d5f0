#include "health/health.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <boost/range/algorithm_ext/push_back.hpp>

#include "base/files.hpp"
#include "base/mapped.hpp"
#include "base/text.hpp"
#include "compare/overall.hpp"
#include "health/host_list.hpp"
#include "health/peers.hpp"
#include "report/figures.hpp"
#include "report/load.hpp"

namespace warpgauge {
namespace {

// Healthy cards of one model differ by up to 3%.
constexpr double least_healthy_speed = 0.93;

// A large sum reaches about 90% of the peak on HBM, and ECC on GDDR costs up to an eighth more.
constexpr double least_healthy_percent_of_peak = 70;

void check_results(GpuHealth& health, const Gpu& gpu, const Side& own) {
  std::vector<std::string> failed;
  std::vector<std::string> unreal;
  for (const auto& [result, report, process_us, host_us, same_bits] : gpu.pooled.cases()) {
    if (is_failure(result->status))
      failed.push_back(fmt::format("{} ({})", result->name, name_of(result->status)));
    if (result->status == Status::ok && process_us.empty()) unreal.push_back(result->name);
  }
  if (!failed.empty()) {
    const std::string brief = count_of(failed.size(), "case") + " failed";
    health.checks.push_back(
        {"results", Health::problem, brief + ": " + join_some(failed, 2) + ".", brief});
  }
  if (!unreal.empty()) {
    health.checks.push_back(
        {"results", Health::unknown,
         fmt::format("The times of {} cannot be real. Measure it again.", join_some(unreal, 2)),
         "times that cannot be real"});
  }
  if (!std::ranges::all_of(own.reports, &Report::complete)) {
    health.checks.push_back({"results", Health::unknown,
                             "Its run did not finish. Finish it with `warpgauge run --resume`.",
                             "unfinished"});
  }
}

void check_cases(GpuHealth& health, const std::vector<CaseComparison>& cases) {
  for (const CaseComparison& each : cases) {
    if (each.verdict == Verdict::slower)
      health.slow_cases.push_back({each.name, *each.base_us * each.change->ratio, *each.base_us});
  }
  const auto ratio = [](const SlowCase& each) { return each.time_us / each.usual_us; };
  std::ranges::stable_sort(health.slow_cases, std::greater(), ratio);
  if (!health.slow_cases.empty()) {
    const auto named = mapped(health.slow_cases, [&](const SlowCase& each) {
      return fmt::format("{} +{:.0f}%", each.name, 100 * (ratio(each) - 1));
    });
    const std::string count = count_of(named.size(), "case");
    health.checks.push_back(
        {"cases", Health::bad,
         fmt::format("Slower than its peers in {}: {}.", count, join_some(named, 3)),
         "slow in " + count});
  } else if (const std::string what = what_looks_slower(cases); !what.empty()) {
    health.checks.push_back(
        {"cases", Health::unknown,
         fmt::format("Beside its peers, {}, but the noise leaves that undecided. "
                     "Measure it again with `--rounds 15`.",
                     what),
         "looks slow"});
  }
}

HealthCheck check_speed(const GpuHealth& gpu, bool has_reference, bool has_peers) {
  std::vector<std::string> shares;
  for (const auto& [speed, others] :
       {std::pair{gpu.against_reference, "the reference"}, {gpu.against_peers, "its peers"}}) {
    if (speed) shares.push_back(fmt::format("{:.0f}% of the speed of {}", 100 * *speed, others));
  }
  if (gpu.percent_of_peak)
    shares.push_back(fmt::format("{:.0f}% of its peak", *gpu.percent_of_peak));
  const std::string text = shares.empty() ? "It is like its peers."
                                          : "On large data it has " + join(shares, ", and ") + ".";
  if (std::min(gpu.against_reference.value_or(1), gpu.against_peers.value_or(1)) <
      least_healthy_speed)
    return {"speed", Health::bad, text, "slow for its model"};
  if (gpu.against_reference) return {"speed", Health::ok, text, "healthy"};
  const std::string lacking = has_reference ? "no large case" : "no reference for this model";
  if (has_peers) return {"speed", Health::ok, text, "like its peers"};
  if (!gpu.percent_of_peak) {
    return {"speed", Health::unknown,
            "Nothing shows its speed: it has no peer here, and no large case on a GPU. Measure it "
            "with `warpgauge run --preset driver`.",
            "nothing to judge by"};
  }
  if (*gpu.percent_of_peak >= least_healthy_percent_of_peak)
    return {"speed", Health::ok, text, lacking};
  return {"speed", Health::bad,
          fmt::format("{} A healthy card passes {:.0f}%.", text, least_healthy_percent_of_peak),
          "far below its peak"};
}

std::optional<double> best_percent_of_peak(const Gpu& gpu) {
  std::optional<double> best;
  const RunFigures run = run_figures(*gpu.latest);
  for (const PooledCase& each : gpu.pooled.cases()) {
    if (is_large(each))
      best = std::max(best, case_figures(*each.result, each.report->device, run)->percent_of_peak);
  }
  return best;
}

void judge_model(const std::vector<Side>& sides, const HealthOptions& options, double rate,
                 FleetHealth& fleet) {
  const auto gpus = mapped(sides, [](const Side& own) { return Gpu(own); });
  const Peers peers(gpus);
  const DeviceDescription& model = gpus.front().latest->device;
  std::vector<Gpu> known;
  for (const Report& reference : options.references) {
    if (reference.device.name == model.name) known.emplace_back(Side{"", {&reference}});
  }
  const std::optional<Peers> references =
      known.empty() ? std::nullopt : std::optional(Peers(known));

  for (std::size_t at = 0; at < gpus.size(); ++at) {
    const Gpu& gpu = gpus[at];
    const Report& report = *gpu.latest;
    GpuHealth health{.host = report.host,
                     .uuid = report.device.uuid,
                     .model = model.name,
                     .percent_of_peak = best_percent_of_peak(gpu)};
    // A slice of a GPU bears the whole one's name under some drivers.
    if (references && report.device.mig != true)
      health.against_reference = references->speed_of(gpu);
    if (gpus.size() > 1) health.against_peers = peers.speed_of(gpu);
    const auto tests = static_cast<double>(std::max<std::size_t>(gpu.pooled.cases().size(), 1));
    const std::vector<CaseComparison> cases = peers.judge_cases(gpu, options.judging, rate / tests);

    check_results(health, gpu, sides[at]);
    health.checks.push_back(
        check_speed(health, references.has_value(), health.against_peers || !cases.empty()));
    health.verdict = health.checks.back().brief;
    check_cases(health, cases);
    boost::push_back(health.checks, peers.odd_settings(gpu));
    boost::push_back(health.checks, check_conditions(report));
    std::ranges::stable_sort(health.checks, std::greater(), &HealthCheck::health);
    health.health = health.checks.front().health;
    if (health.health != Health::ok) health.verdict = health.checks.front().brief;
    fleet.gpus.push_back(std::move(health));
  }
}

// A host is held against those whose GPUs are mostly of the same model.
std::vector<ShortHost> short_hosts(const std::vector<GpuHealth>& gpus) {
  std::map<std::string, std::vector<std::string>> models;
  for (const GpuHealth& gpu : gpus) {
    if (!gpu.host.empty()) models[gpu.host].push_back(gpu.model);
  }
  std::map<std::string, std::vector<ShortHost>> alike;
  for (const auto& [host, own] : models) alike[most_common(own)].push_back({host, own.size()});
  std::vector<ShortHost> found;
  for (const auto& [model, hosts] : alike) {
    const std::uint64_t usual = most_common(mapped(hosts, &ShortHost::gpus));
    for (const ShortHost& each : hosts) {
      if (each.gpus < usual) found.push_back({each.host, each.gpus, usual});
    }
  }
  return found;
}

}  // namespace

ExitCode exit_code_of(Health health) {
  if (health == Health::problem) return ExitCode::failure;
  if (health == Health::bad) return ExitCode::regression;
  return health == Health::unknown ? ExitCode::no_verdict : ExitCode::fine;
}

std::vector<Report> installed_references() {
  const std::filesystem::path folder = installation() / "share/warpgauge/references";
  if (!std::filesystem::exists(folder)) return {};
  return mapped(load_reports(folder), &LoadedReport::report);
}

FleetHealth judge_health(const Side& reports, const HealthOptions& options) {
  std::map<std::string, std::vector<Side>> models;
  const std::map<GpuKey, Side> gpus = by_gpu(reports);
  for (const auto& [key, own] : gpus) models[own.reports.back()->device.name].push_back(own);

  FleetHealth fleet;
  const double rate = options.judging.false_alarm_rate / static_cast<double>(gpus.size());
  for (const auto& [name, sides] : models) judge_model(sides, options, rate, fleet);
  std::ranges::stable_sort(fleet.gpus, {}, [](const GpuHealth& gpu) {
    return std::tuple(-static_cast<int>(gpu.health), gpu.against_peers, std::string_view(gpu.host));
  });
  fleet.short_hosts = short_hosts(fleet.gpus);
  for (const MissingHost& missing : missing_hosts(options.expected_hosts, reports, reports))
    fleet.short_hosts.push_back({missing.host});

  if (!fleet.gpus.empty()) fleet.exit_code = exit_code_of(fleet.gpus.front().health);
  if (!fleet.short_hosts.empty())
    fleet.exit_code = most_urgent(fleet.exit_code, ExitCode::no_verdict);
  return fleet;
}

}  // namespace warpgauge
