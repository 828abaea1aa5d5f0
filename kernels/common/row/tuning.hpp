// The launches that scripts/retune has measured for the tuned row kernels, and the rule between
// them.
#pragma once

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <string>
#include <vector>

#include "warpgauge/kernel.hpp"

namespace warpgauge {

// The fastest launch for one matrix.
struct MeasuredLaunch {
  std::string operation;
  std::uint64_t element_bytes = 0;
  std::uint64_t rows = 0;
  std::uint64_t cols = 0;
  std::uint64_t block = 0;
  std::uint64_t items = 0;  // packs for each thread
};

struct RowTuning {
  std::uint64_t architecture = 0;
  std::string measured_on;
  std::uint64_t multiprocessors = 0;
  std::vector<MeasuredLaunch> launches;
};

inline const std::vector<RowTuning>& row_tunings() {
  static const std::vector<RowTuning> tunings{
#include "common/row/tunings.inc"
  };
  return tunings;
}

// A GPU that has not been measured borrows from the architecture nearest to its own.
inline const RowTuning& row_tuning(const DeviceInfo& device) {
  return *std::ranges::min_element(row_tunings(), {}, [&](const RowTuning& each) {
    return std::max(each.architecture, device.architecture) -
           std::min(each.architecture, device.architecture);
  });
}

// Of the measured matrix that is most like this one. A distance is a product of ratios, since this
// runs at every launch and logarithms would be slow. The padded width sets the size of a team, so
// it counts most; then come the bytes for each multiprocessor.
inline const MeasuredLaunch& nearest_launch(const RowTuning& tuning, std::string_view operation,
                                            std::uint64_t element_bytes, const Problem& problem) {
  constexpr double another_operation = 1e200;
  const std::uint64_t row_bytes = problem.cols() * element_bytes;
  const std::uint64_t weighted_bytes = problem.rows() * row_bytes * tuning.multiprocessors;
  const auto ratio = [](std::uint64_t one, std::uint64_t other) {
    return static_cast<double>(std::max(one, other)) / static_cast<double>(std::min(one, other));
  };
  const auto distance = [&](const MeasuredLaunch& each) {
    const std::uint64_t each_bytes = each.cols * each.element_bytes;
    const double padded = ratio(std::bit_ceil(each_bytes), std::bit_ceil(row_bytes));
    return (each.operation == operation ? 1 : another_operation) * padded * padded * padded *
           padded * ratio(each_bytes, row_bytes) * ratio(each.element_bytes, element_bytes) *
           ((each_bytes % 16 == 0) == (row_bytes % 16 == 0) ? 1 : 2) *
           ratio(each.rows * each_bytes * problem.device.multiprocessors, weighted_bytes);
  };
  const MeasuredLaunch* nearest = &tuning.launches.front();
  double least = INFINITY;
  for (const MeasuredLaunch& each : tuning.launches) {
    if (const double its = distance(each); its < least) {
      least = its;
      nearest = &each;
    }
  }
  return *nearest;
}

}  // namespace warpgauge
