// NVBench writes a state for each device and combination of axis values. Its measurements are
// tagged summaries, with their numbers in quotes.
#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include <filesystem>
#include "base/text.hpp"
#include "report/alignment.hpp"
#include "report/import/import.hpp"
#include "report/timer_grid.hpp"
#include "stats/statistics.hpp"

namespace warpgauge {
namespace {

using namespace importing;

// In order of preference. Every release writes the means; only recent ones write medians.
constexpr std::array time_tags{"nv/cold/time/gpu/", "nv/batch/time/gpu/", "nv/cpu_only/time/cpu/"};
constexpr std::array bandwidth_tags{"nv/cold/bw/global/bytes_per_second", "",
                                    "nv/cpu_only/bw/global/bytes_per_second"};

void require_known_version(const Json& json) {
  const auto major = number_field(member(member(member(json, "meta"), "version"), "json"), "major");
  if (major == 1) return;
  if (major > 1) {
    throw FieldError(
        fmt::format("this NVBench file has format version {}, and this warpgauge "
                    "reads version 1. Use a newer warpgauge.",
                    *major));
  }
  throw FieldError("expected 1. NVBench files older than format version 1 cannot be read.",
                   "meta.version.json.major");
}

std::map<std::string, double> wanted_summaries(const Json& state) {
  std::map<std::string, double> values;
  for_each_in(state, "summaries", [&](const Json& summary) {
    const std::string tag = text_or_empty(summary, "tag");
    const auto names_a_time = [&](const std::string& start) {
      return tag == start + "mean" || tag == start + "median";
    };
    if (!std::ranges::any_of(time_tags, names_a_time) &&
        (tag.empty() || std::ranges::count(bandwidth_tags, tag) == 0))
      return;
    values[tag] = no_time;
    for_each_in(summary, "data", [&](const Json& datum) {
      if (text_or_empty(datum, "name") != "value") return;
      values[tag] = number_field(datum, "value").value_or(no_time);
    });
  });
  return values;
}

// NVBench records an exception as a skip.
Status skip_status(std::string_view reason) {
  if (reason.starts_with("Unexpected error")) return Status::launch_error;
  if (reason.starts_with("Skipped because a previous state")) return Status::not_run;
  return Status::unsupported;
}

CaseResult case_of(const std::string& benchmark, const Json& state) {
  const auto axes = decode_field<std::string>(state, "name");
  std::string name = axes.empty() ? benchmark : benchmark + "/" + axes;
  if (flag_field(state, "is_skipped")) {
    const std::string reason = text_or_empty(state, "skip_reason");
    return {.name = std::move(name), .status = skip_status(reason), .reason = reason};
  }
  const std::map<std::string, double> values = wanted_summaries(state);
  for (std::size_t kind = 0; kind < time_tags.size(); ++kind) {
    const auto mean = values.find(std::string(time_tags.at(kind)) + "mean");
    const auto median = values.find(std::string(time_tags.at(kind)) + "median");
    if (mean == values.end() && median == values.end()) continue;
    CaseResult result =
        timed_case(std::move(name), {1e6 * (median != values.end() ? median : mean)->second});
    result.on_host = kind + 1 == time_tags.size();
    if (mean == values.end()) return result;
    if (median != values.end()) result.mean_us = 1e6 * mean->second;
    if (const auto rate = values.find(bandwidth_tags.at(kind)); rate != values.end()) {
      const double bytes = std::round(rate->second * mean->second);
      if (bytes > 0 && bytes < 1e18) result.bytes_moved = static_cast<std::uint64_t>(bytes);
    }
    return result;
  }
  return timed_case(std::move(name), {no_time});
}

DeviceDescription describe_device(const Json& json) {
  const auto count = [&](const char* key) -> std::optional<std::uint64_t> {
    const std::optional<double> number = positive_number(json, key);
    return number ? std::optional(static_cast<std::uint64_t>(*number)) : std::nullopt;
  };
  DeviceDescription device{.kind = Backend::cuda,
                           .name = text_or_empty(json, "name"),
                           .multiprocessors = count("number_of_sms"),
                           .memory_bytes = count("global_memory_size"),
                           .l2_bytes = count("l2_cache_size")};
  if (const auto version = count("sm_version")) {
    device.compute_capability = fmt::format("{}.{}", *version / 100, *version % 100 / 10);
  }
  if (const auto peak = positive_number(json, "global_memory_bus_bandwidth")) {
    device.peak_gb_per_s = *peak / 1e9;
  }
  if (const Json& ecc = member(json, "ecc_state"); ecc.is_boolean()) device.ecc = ecc.get<bool>();
  return device;
}

// The devices that the states ran on. Different models have no one peak or cache size.
DeviceDescription common_device(const Json& json, const std::set<std::int64_t>& used) {
  DeviceDescription last;
  std::set<std::string> models;
  for_each_in(json, "devices", [&](const Json& device) {
    const std::optional<std::int64_t> id = index_field(device, "id");
    if (!id || !used.contains(*id)) return;
    last = describe_device(device);
    models.insert(last.name);
  });
  if (models.size() <= 1) return last;
  return {.kind = Backend::cuda, .name = join({models.begin(), models.end()}, " + ")};
}

void read_context(const Json& json, const std::set<std::int64_t>& used, Report& report) {
  const Json& meta = member(json, "meta");
  if (const Json& argv = member(meta, "argv");
      argv.is_array() && !argv.empty() && argv[0].is_string())
    report.program = std::filesystem::path(argv[0].get<std::string>()).filename();
  note_context(report, "NVBench", member(member(member(meta, "version"), "nvbench"), "string"));
  for_each_in(json, "devices", [&](const Json& device) {
    if (!used.contains(index_field(device, "id").value_or(-1))) return;
    note_context(report, "PTX version", member(device, "ptx_version"));
    note_context(report, "SM clock in Hz", member(device, "sm_default_clock_rate"));
  });
}

// A median is one reading. On a coarse grid it is up to a step off, and the mean is the truer time.
void choose_times(Report& report) {
  std::vector<double> readings_us;
  for (const CaseResult& result : report.cases) {
    if (result.status == Status::ok && !result.on_host)
      readings_us.push_back(result.rounds[0].samples_us[0]);
  }
  // A file may have one case alone, so only a reading right on a step counts.
  for (double& us : readings_us) {
    if (!(off_grid(us, coarse_steps_us.back()) < 0.002)) us = NAN;
  }
  if (const std::optional<double> step_us = coarsest_grid(readings_us, coarse_steps_us)) {
    report.conditions = {{.timer_step_us = step_us}};
    use_means(report);
  } else if (std::ranges::any_of(report.cases,
                                 [](const CaseResult& each) { return each.mean_us.has_value(); })) {
    report.options[has_medians] = "true";
  }
}

}  // namespace

Report import_nvbench(const Json& json) {
  require_known_version(json);
  std::vector<CaseResult> cases;
  std::set<std::int64_t> used_devices;
  std::vector<std::size_t> traced;
  bool timed_by_events = false;
  for_each_in(json, "benchmarks", [&](const Json& benchmark) {
    const auto name = decode_field<std::string>(benchmark, "name");
    if (name.empty()) throw FieldError("is empty", "name");
    if (!benchmark.contains("states")) throw FieldError("missing", "states");
    for_each_in(benchmark, "states", [&](const Json& state) {
      cases.push_back(case_of(name, state));
      if (lowercase(trim(text_or_empty(state, "gpu_timer"))) == "cupti")
        traced.push_back(cases.size() - 1);
      else
        timed_by_events |= cases.back().status == Status::ok && !cases.back().on_host;
      if (const auto device = index_field(state, "device")) {
        used_devices.insert(*device);
      }
    });
  });
  // A report has one timer, so in a file with both, the traced states are other cases.
  for (const std::size_t at : traced) cases[at].name += timed_by_events ? " (cupti)" : "";
  Report report = report_of(Source::nvbench, std::move(cases));
  report.device = common_device(json, used_devices);
  report.timer = traced.empty() || timed_by_events ? Timer::events : Timer::kernel;
  read_context(json, used_devices, report);
  choose_times(report);
  return report;
}

}  // namespace warpgauge
