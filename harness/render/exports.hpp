// A report in other tools' formats. Cases without a time are left out: those tools would read a
// time of 0 as a speed-up.
#pragma once

#include <string>

#include "analyze/summary.hpp"

namespace warpgauge {

// Google Benchmark JSON with each round as a repetition, for its compare.py.
std::string gbench_json(const Summary& summary);

// The same with one row for each case, for github-action-benchmark and Bencher.
std::string gbench_summary_json(const Summary& summary);

// Bencher Metric Format.
std::string bmf_json(const Summary& summary);

}  // namespace warpgauge
