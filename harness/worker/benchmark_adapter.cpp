#include "worker/benchmark_adapter.hpp"

#include <benchmark/benchmark.h>

#include <algorithm>
#include <cstdlib>
#include <exception>

#include "base/mapped.hpp"

namespace warpgauge {
namespace {

class SilentReporter : public benchmark::BenchmarkReporter {
 public:
  bool ReportContext(const Context& /*context*/) override { return true; }
  void ReportRuns(const std::vector<Run>& /*runs*/) override {}
};

// Release 1.8 brought skipping without an error, and a unit for --benchmark_min_time.
template <typename State>
constexpr bool can_skip = requires(State state) {
  state.SkipWithMessage("");
};

template <typename State>
void skip(State& state, const CaseResult& result) {
  const std::string message = std::string(name_of(result.status)) + ": " + result.reason;
  if constexpr (can_skip<State>) {
    if (!is_failure(result.status)) return state.SkipWithMessage(message);
  }
  state.SkipWithError(
      message.c_str());  // NOLINT(readability-redundant-string-cstr): for release 1.7
}

// Each iteration is one sample, and one that finds none left asks for the next batch.
Timings iterate(benchmark::State& state, const TakeSamples& take) {
  constexpr std::uint64_t most_in_a_batch = 400;
  const auto wanted = static_cast<std::uint64_t>(state.max_iterations);
  Timings all;
  for (std::uint64_t done = 0; state.KeepRunning(); ++done) {
    if (done == all.samples_us.size()) {
      const Timings batch = take(std::min(wanted - done, most_in_a_batch));
      all.samples_us.insert(all.samples_us.end(), batch.samples_us.begin(), batch.samples_us.end());
      all.gated &= batch.gated;
    }
    state.SetIterationTime(all.samples_us.at(done) * 1e-6);
  }
  return all;
}

void (*own_usage)() = nullptr;

}  // namespace

Timings run_benchmark(const std::string& name, std::uint64_t samples, const TakeSamples& take) {
  Timings timings;
  std::exception_ptr error;
  const auto body = [&](benchmark::State& state) {
    // An exception must not cross the library, which would end the process.
    try {
      timings = iterate(state, take);
    } catch (...) {
      error = std::current_exception();
      state.SkipWithError("the case failed");
    }
  };
  // A fixed count, because the library's own limit counts only the manual time, and a 3 us kernel
  // behind a 60 us cache eviction would run for twenty times as long.
  // NOLINTNEXTLINE(clang-analyzer-cplusplus.NewDeleteLeaks): the library owns the benchmark
  benchmark::RegisterBenchmark(name.c_str(), body)
      ->UseManualTime()
      ->Iterations(static_cast<benchmark::IterationCount>(samples))
      ->Repetitions(1);
  SilentReporter reporter;
  benchmark::RunSpecifiedBenchmarks(&reporter, "all");
  benchmark::ClearRegisteredBenchmarks();
  if (error) std::rethrow_exception(error);
  if (timings.samples_us.size() != samples)
    throw std::logic_error("Google Benchmark did not run the iterations that it was given");
  return timings;
}

std::vector<std::string> take_benchmark_flags(std::vector<std::string> arguments, void (*usage)()) {
  // The library keeps the program's name. Its own least time would count no eviction.
  static std::vector<std::string> kept;
  kept = std::move(arguments);
  if (std::getenv("BENCHMARK_MIN_TIME") == nullptr)
    kept.insert(kept.begin() + 1, std::string("--benchmark_min_time=0.002") +
                                      (can_skip<benchmark::State> ? "s" : ""));
  std::vector<char*> argv = mapped(kept, [](std::string& word) { return word.data(); });
  int argc = static_cast<int>(argv.size());
  argv.push_back(nullptr);
  own_usage = usage;
  benchmark::Initialize(&argc, argv.data(), [] {
    own_usage();
    benchmark::PrintDefaultHelp();
  });
  return {argv.begin() + 1, argv.begin() + argc};
}

std::size_t run_benchmarks(const std::vector<Benchmark>& benchmarks,
                           const std::map<std::string, std::string>& context) {
  for (const auto& [key, value] : context) benchmark::AddCustomContext(key, value);
  for (const Benchmark& each : benchmarks) {
    const auto body = [&each](benchmark::State& state) {
      const CaseResult result =
          each.measure([&](const TakeSamples& take) { return iterate(state, take); });
      if (result.status != Status::ok) return skip(state, result);
      state.SetBytesProcessed(state.iterations() *
                              static_cast<std::int64_t>(result.bytes_moved.value_or(0)));
    };
    // NOLINTNEXTLINE(clang-analyzer-cplusplus.NewDeleteLeaks): the library owns the benchmark
    benchmark::RegisterBenchmark(each.name.c_str(), body)->UseManualTime();
  }
  const std::size_t count = benchmark::RunSpecifiedBenchmarks();
  benchmark::Shutdown();
  return count;
}

std::string google_benchmark_version() { return WARPGAUGE_BENCHMARK_VERSION; }

}  // namespace warpgauge
