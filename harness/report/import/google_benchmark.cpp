// Google Benchmark writes a row for each repetition of a benchmark, then rows of aggregates. What a
// row says of itself has grown with the releases: `run_type` and `repetition_index` came in 1.5,
// and `family_index` in 1.5.5.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <map>
#include <set>
#include <tuple>

#include "base/input/pattern.hpp"
#include "base/input/timestamp.hpp"
#include "base/mapped.hpp"
#include "report/import/import.hpp"
#include "stats/statistics.hpp"

namespace warpgauge {
namespace {

using namespace importing;

using Index = std::optional<std::int64_t>;

struct Row {
  std::string name;       // of the benchmark, once an aggregate's suffix is removed
  std::string run_type;   // empty in old releases
  std::string aggregate;  // "median"; empty for a repetition
  Index family;
  Index instance;
  Index repetition;
  double time_us = no_time;
  std::optional<double> bytes_per_second;
  Status status = Status::ok;
  std::string reason;
};

struct Benchmark {
  std::vector<const Row*> repetitions;
  std::set<std::int64_t> repetition_indices;
  std::map<std::string, const Row*> aggregates;
};

double time_us_of(const Json& row) {
  const double time = number_field(row, "real_time").value_or(no_time);
  const auto unit = decode_field<std::optional<std::string>>(row, "time_unit").value_or("ns");
  if (text_or_empty(row, "aggregate_unit") == "percentage") return no_time;
  if (unit == "ns") return time / 1e3;
  if (unit == "us") return time;
  if (unit == "ms") return time * 1e3;
  if (unit == "s") return time * 1e6;
  throw FieldError(fmt::format("'{}' is not one of ns, us, ms, s", printable(unit)), "time_unit");
}

bool remove_suffix(std::string& name, const std::string& aggregate) {
  if (!name.ends_with("_" + aggregate)) return false;
  name.resize(name.size() - aggregate.size() - 1);
  return true;
}

// A counter may repeat a key, and comes after the library's own. Repeated text is a lost row.
void require_one(const Json& object, const char* key) {
  const auto& members = object.get_ref<const Json::object_t&>();
  const auto is_rival = [&](const auto& entry) {
    return entry.first == key && !entry.second.is_number();
  };
  if (std::ranges::count_if(members, is_rival) > 1) throw FieldError("appears twice", key);
}

// Nothing for the rows of a complexity fit, which hold no time.
std::optional<Row> read_row(const Json& json) {
  require_one(json, "name");
  Row row{.name = decode_field<std::string>(json, "name"),
          .run_type = text_or_empty(json, "run_type"),
          .aggregate = text_or_empty(json, "aggregate_name"),
          .family = index_field(json, "family_index"),
          .instance = index_field(json, "per_family_instance_index"),
          .repetition = index_field(json, "repetition_index"),
          .time_us = time_us_of(json),
          .bytes_per_second = positive_number(json, "bytes_per_second")};
  if (row.name.empty()) throw FieldError("is empty", "name");
  // The library divides bytes by the CPU's time, unless the name says otherwise.
  const std::optional<double> cpu_time = positive_number(json, "cpu_time");
  const std::optional<double> real_time = positive_number(json, "real_time");
  if (row.bytes_per_second && cpu_time && real_time &&
      !has_match("/(real_time|manual_time|threads:)", row.name))
    *row.bytes_per_second *= *cpu_time / *real_time;
  if (flag_field(json, "error_occurred")) {
    row.status = Status::launch_error;
    row.reason = text_or_empty(json, "error_message");
  } else if (flag_field(json, "skipped")) {
    row.status = Status::unsupported;
    row.reason = text_or_empty(json, "skip_message");
  } else if (!json.contains("real_time") &&
             (row.name.ends_with("_BigO") || row.name.ends_with("_RMS"))) {
    return std::nullopt;
  }
  if (!row.aggregate.empty()) remove_suffix(row.name, row.aggregate);
  return row;
}

// Old releases mark an aggregate by its suffix alone. They always write the mean and the deviation
// together, which tells them from a benchmark that is called "BM_rolling_mean".
void find_unmarked_aggregates(std::vector<Row>& rows) {
  std::set<std::string> names;
  for (const Row& row : rows) names.insert(row.name);
  for (Row& row : rows) {
    if (row.run_type == "iteration" || !row.aggregate.empty()) continue;
    for (const char* aggregate : {"mean", "median", "stddev", "cv"}) {
      std::string stem = row.name;
      if (!remove_suffix(stem, aggregate)) continue;
      if (row.run_type == "aggregate" ||
          (names.contains(stem + "_mean") && names.contains(stem + "_stddev"))) {
        row.name = stem;
        row.aggregate = aggregate;
      }
      break;
    }
  }
}

// False when the row can only belong to another benchmark of the same name.
bool add_row(Benchmark& benchmark, const Row& row) {
  if (!row.aggregate.empty()) return benchmark.aggregates.emplace(row.aggregate, &row).second;
  if (row.repetition ? !benchmark.repetition_indices.insert(*row.repetition).second
                     : !benchmark.aggregates.empty()) {
    return false;
  }
  benchmark.repetitions.push_back(&row);
  return true;
}

const Row& first_row(const Benchmark& benchmark) {
  return benchmark.repetitions.empty() ? *benchmark.aggregates.begin()->second
                                       : *benchmark.repetitions.front();
}

std::vector<Benchmark> group_rows(const std::vector<Row>& rows) {
  std::vector<Benchmark> benchmarks;
  std::map<std::tuple<std::string_view, Index, Index>, std::size_t> latest;
  for (const Row& row : rows) {
    const auto [entry, is_first] = latest.try_emplace({row.name, row.family, row.instance});
    if (!is_first && add_row(benchmarks[entry->second], row)) continue;
    entry->second = benchmarks.size();
    add_row(benchmarks.emplace_back(), row);
  }
  // Random interleaving shuffles the rows, and namesakes must be numbered alike in every file.
  std::ranges::stable_sort(benchmarks, {}, [](const Benchmark& benchmark) {
    return std::pair(first_row(benchmark).family, first_row(benchmark).instance);
  });
  return benchmarks;
}

// The repetitions, or without them the one aggregate that stands for them.
std::vector<const Row*> timed_rows(const Benchmark& benchmark) {
  if (!benchmark.repetitions.empty()) return benchmark.repetitions;
  for (const char* typical : {"median", "mean"}) {
    const auto found = benchmark.aggregates.find(typical);
    if (found != benchmark.aggregates.end()) return {found->second};
  }
  return {};
}

CaseResult case_of(const Benchmark& benchmark) {
  const std::string& name = first_row(benchmark).name;
  std::vector<double> samples_us;
  std::vector<double> bytes;
  const Row* skipped = nullptr;
  for (const Row* row : timed_rows(benchmark)) {
    if (is_failure(row->status))
      return {.name = name, .status = row->status, .reason = row->reason};
    if (row->status == Status::ok) {
      samples_us.push_back(row->time_us);
      const double moved = std::round(row->bytes_per_second.value_or(0) * row->time_us / 1e6);
      if (moved >= 1 && moved < 1e18) bytes.push_back(moved);
    } else {
      skipped = row;
    }
  }
  if (!samples_us.empty()) {
    CaseResult result = timed_case(name, std::move(samples_us));
    if (!bytes.empty()) result.bytes_moved = static_cast<std::uint64_t>(median(bytes));
    return result;
  }
  if (skipped == nullptr) return timed_case(name, {no_time});
  return {.name = name, .status = skipped->status, .reason = skipped->reason};
}

void read_context(const Json& context, Report& report) {
  report.started_at = utc_timestamp(text_or_empty(context, "date")).value_or("");
  report.host = text_or_empty(context, "host_name");
  report.software.google_benchmark = text_or_empty(context, "library_version");
  // The library knows of no GPU. These are what --benchmark_context can add.
  report.device.name = text_or_empty(context, "gpu");
  report.software.driver = text_or_empty(context, "driver");
  report.timer = from_name<Timer>(text_or_empty(context, "timer")).value_or(Timer::host);
  report.program = std::filesystem::path(text_or_empty(context, "executable")).filename();
  if (!context.is_object()) return;
  // These have a place already, or differ from run to run.
  const std::set<std::string> passed{"date",       "host_name", "library_version",
                                     "gpu",        "driver",    "timer",
                                     "executable", "load_avg",  "json_schema_version"};
  const std::map<std::string, std::string> titles{{"num_cpus", "CPUs"},
                                                  {"mhz_per_cpu", "CPU clock in MHz"},
                                                  {"library_build_type", "library's build type"},
                                                  {"cpu_scaling_enabled", "CPU scaling"}};
  for (const auto& [key, value] : context.items()) {
    if (!passed.contains(key))
      note_context(report, titles.contains(key) ? titles.at(key) : key, value);
  }
}

}  // namespace

Report import_google_benchmark(const Json& json) {
  const Json& context = member(json, "context");
  if (const auto version = number_field(context, "json_schema_version"); version > 1) {
    throw FieldError(
        fmt::format("this Google Benchmark file has format version {}, and this "
                    "warpgauge reads version 1. Use a newer warpgauge.",
                    *version));
  }
  require_one(json, "benchmarks");
  if (!member(json, "benchmarks").is_array()) throw FieldError("expected an array", "benchmarks");
  std::vector<Row> rows;
  for_each_in(json, "benchmarks", [&](const Json& element) {
    if (std::optional<Row> row = read_row(element)) rows.push_back(std::move(*row));
  });
  find_unmarked_aggregates(rows);

  Report report = report_of(Source::google_benchmark, mapped(group_rows(rows), case_of));
  read_context(context, report);
  return report;
}

}  // namespace warpgauge
