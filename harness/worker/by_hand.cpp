// A worker as an ordinary Google Benchmark program.
#include <fmt/format.h>

#include <algorithm>

#include "base/console.hpp"
#include "base/mapped.hpp"
#include "base/text.hpp"
#include "plan/options.hpp"
#include "worker/measure_case.hpp"
#include "worker/registry.hpp"
#include "worker/serve.hpp"

namespace warpgauge {
namespace {

// Those that need neither several processes nor a report.
const std::vector<std::string> own_options{"preset", "ops",    "variants", "types", "sizes",
                                           "shapes", "axes",   "blocks",   "grids", "items",
                                           "cache",  "device", "seed",     "timer"};

void print_usage() {
  fmt::print(
      "This is a warpgauge worker. `warpgauge run --worker` gives it rounds of fresh processes and "
      "a\n"
      "report. By itself it validates and times the quick preset, as a Google Benchmark "
      "program.\n\n");
  for (const RunOption& option : run_options()) {
    if (std::ranges::count(own_options, option.name) > 0)
      fmt::print("  --{:<16} {}\n", fmt::format("{} {}", option.name, option.placeholder),
                 option.help);
  }
  fmt::print("\n");
  std::fflush(stdout);
}

OptionTexts flags_in(const std::vector<std::string>& words) {
  OptionTexts flags;
  for (auto word = words.begin(); word != words.end(); ++word) {
    const std::size_t sign = word->find('=');
    const std::string name = word->starts_with("--") ? word->substr(2, sign - 2) : "";
    if (std::ranges::count(own_options, name) == 0)
      throw InputError(
          fmt::format("a worker has no option '{}'. See --help, or use `warpgauge run --worker`.",
                      printable(*word)));
    if (sign == std::string::npos && word + 1 == words.end())
      throw InputError(*word + " needs a value.");
    std::string& text = flags[name];
    text +=
        (text.empty() ? "" : ",") + (sign == std::string::npos ? *++word : word->substr(sign + 1));
  }
  return flags;
}

Inventory devices_of(const Backends& backends, Backend backend,
                     std::optional<std::uint64_t> timer_to_prove = {}) {
  if (std::ranges::count(backends.built, backend) > 0)
    return backends.inventory(backend, timer_to_prove);
  return {.problem = "This worker was built without CUDA."};
}

ExitCode measure_all(OptionTexts flags, const Backends& backends) {
  if (!flags.contains("device") && devices_of(backends, Backend::cuda).entries.empty()) {
    inform("There is no usable GPU, so this measures the CPU.");
    flags["device"] = "cpu";
  }
  const RunOptions options = parse_run_options({flags}, "quick");
  const Backend backend = options.device.backend;
  if (backend == Backend::cuda && !options.device.index)
    throw InputError("--device: give a GPU's index, or cpu.");
  const std::uint64_t index = options.device.index.value_or(0);
  const Inventory inventory = devices_of(
      backends, backend, options.timer == Timer::events ? std::nullopt : std::optional(index));
  if (index >= inventory.entries.size() || !inventory.entries[index].problem.empty()) {
    throw Error(ExitCode::no_gpu,
                fmt::format("GPU {} cannot be used. {}", index,
                            index < inventory.entries.size() ? inventory.entries[index].problem
                                                             : inventory.problem));
  }
  const InventoryEntry& entry = inventory.entries[index];
  const Timer timer = choose_timer(options.timer, {entry});
  const Selection selection = select_cases(options.sweep, catalog_entries(), backend);
  std::ranges::for_each(selection.warnings, warn);

  std::unique_ptr<Device> device;
  References references;
  ExitCode code = ExitCode::fine;
  std::string culprit;  // the case that has left this process unfit to go on
  const auto measure = [&](const CaseId& id, const BenchmarkLoop& loop) -> CaseResult {
    if (!culprit.empty())
      return {.reason = culprit + " may have damaged this process. Filter it out."};
    if (!device) {
      device = backends.open(backend, index, timer);
      device->warm_up();
      device->conditions();  // what it finds of the memory's speed bounds every time
    }
    MeasureSettings settings{options.seed};
    settings.sample = [&](const std::string&, std::uint64_t, const TakeSamples& take) {
      return loop(take);
    };
    const Measurement measured =
        measure_case(*device, find_kernel(backend, id), id, settings, references);
    if (is_failure(measured.result.status)) code = ExitCode::failure;
    if (measured.process_is_suspect) {
      culprit = measured.result.name;
      [[maybe_unused]] const Device* const abandoned = device.release();  // closing it could crash
    }
    return measured.result;
  };
  const auto benchmarks = mapped(selection.cases, [&](const CaseId& id) {
    return Benchmark{case_name(id), [&](const BenchmarkLoop& loop) { return measure(id, loop); }};
  });
  std::map<std::string, std::string> context{{"gpu", entry.device.name},
                                             {"timer", std::string(name_of(timer))}};
  if (inventory.driver)
    context["driver"] =
        inventory.driver->version.empty() ? entry.software.driver : inventory.driver->version;
  return run_benchmarks(benchmarks, context) == 0 ? ExitCode::no_verdict : code;
}

}  // namespace

ExitCode run_by_hand(const std::vector<std::string>& arguments, const Backends& backends) {
  try {
    return measure_all(flags_in(take_benchmark_flags(arguments, print_usage)), backends);
  } catch (const Error& error) {
    inform(std::string("warpgauge: ") + error.what());
    return error.code();
  } catch (const DeviceFault& fault) {
    inform(std::string("warpgauge: no usable GPU. ") + fault.what());
    return ExitCode::no_gpu;
  }
}

}  // namespace warpgauge
