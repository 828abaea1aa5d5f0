// The one place that knows Google Benchmark, whose loop asks for the samples.
#pragma once

#include <functional>
#include <map>
#include <string>
#include <vector>

#include "worker/device.hpp"

namespace warpgauge {

// Takes this many. They are queued together, so that the host is never between two of them.
using TakeSamples = std::function<Timings(std::uint64_t count)>;

// Runs a case as one benchmark of exactly `samples` manually timed iterations, and returns the
// samples, which the library does not keep. An exception from `take` is passed on.
Timings run_benchmark(const std::string& name, std::uint64_t samples, const TakeSamples& take);

// A benchmark whose iterations the library chooses. It measures its case, and passes the samples
// through `loop`.
using BenchmarkLoop = std::function<Timings(const TakeSamples&)>;
struct Benchmark {
  std::string name;
  std::function<CaseResult(const BenchmarkLoop& loop)> measure;
};

// Gives the library its flags, and returns the other arguments. It exits for `--help`, after
// `usage`.
std::vector<std::string> take_benchmark_flags(std::vector<std::string> arguments, void (*usage)());

// As the `main` of any Google Benchmark program does. Returns how many matched the library's
// filter.
std::size_t run_benchmarks(const std::vector<Benchmark>& benchmarks,
                           const std::map<std::string, std::string>& context);

std::string google_benchmark_version();

}  // namespace warpgauge
