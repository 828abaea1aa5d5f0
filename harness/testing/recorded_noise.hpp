// Times of one binary in many processes, from which tests make up sides that differ by noise alone.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "base/random.hpp"
#include "report/report.hpp"

namespace warpgauge::testing {

struct NoiseSeries {
  std::string name;
  std::string op;
  std::uint64_t size = 0;
  std::vector<double> process_us;  // the same processes, in the same order, in every series
};

using Recording = std::vector<NoiseSeries>;

// The quick preset's 84 cases under the event timer, in 55 processes on an H200. The verdict's
// constants were chosen on it, so no rate is stated on it.
const Recording& event_timer_recording();

// "quick-2", below, and its 16 CUB cases alone.
const Recording& held_out_recording();
const Recording& cub_recording();

// Under the kernel timer, and held out: "quick-2" in 20 processes and "default-2" in 10 on an H100,
// and "quick-3" in 15 on an H200.
Recording kernel_timer_recording(const std::string& name);

// The rounds of these reports in results/, which are of one build on one card.
Recording recording_of(const std::vector<std::string>& files);

// A simulated run whose rounds are these processes of the recording.
Report replay(const Recording& recording, std::span<const std::size_t> processes, Timer timer);

// The same with `rounds` different ones, at random.
Report replay(const Recording& recording, Random& random, Timer timer, std::size_t rounds = 5);

// Two runs of five rounds, with no process in common.
std::pair<Report, Report> replay_pair(const Recording& recording, Random& random, Timer timer);

// 0 to count - 1, shuffled.
std::vector<std::size_t> shuffled_indices(std::size_t count, Random& random);

double standard_normal(Random& random);

}  // namespace warpgauge::testing
