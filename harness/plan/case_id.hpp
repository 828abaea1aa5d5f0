// What identifies a case, and its name.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/names.hpp"

namespace warpgauge {

enum class Cache : std::uint8_t { cold, hot };

constexpr auto names(Cache /*tag*/) { return std::to_array<std::string_view>({"cold", "hot"}); }

// What the times come from: CUDA events, the GPU's timestamps of each kernel, or the host's clock.
enum class Timer : std::uint8_t { events, kernel, host };

constexpr auto names(Timer /*tag*/) {
  return std::to_array<std::string_view>({"events", "kernel", "host"});
}

// Extra correctness checks, which run in place of a measurement: odd sizes, NaN, the sanitizer.
enum class EdgeCase : std::uint8_t {
  none,
  sizes,
  unaligned,
  nan,
  infinities,
  subnormals,
  large_values,
  large_count,
  sanitizer,
  signed_zeros,
};

constexpr auto names(EdgeCase /*tag*/) {
  return std::to_array<std::string_view>(
      {"none", "some sizes", "unaligned pointers", "NaN", "infinities", "subnormals",
       "large values", "a count past 2^31", "compute-sanitizer", "-0 beside +0"});
}

// A block, grid or item count that is left to the variant.
inline constexpr std::uint64_t automatic = 0;

using Axes = std::vector<std::pair<std::string, std::uint64_t>>;

struct CaseId {
  std::string op;
  std::string variant;
  Type type = Type::f32;
  std::uint64_t size = 0;
  std::uint64_t block = automatic;
  std::uint64_t grid = automatic;
  std::uint64_t items = automatic;
  Cache cache = Cache::cold;
  Axes axes;  // the operation's own

  bool operator==(const CaseId&) const = default;
};

// "sum/tree/f32/n=1048576/block=256/cold"
std::string case_name(const CaseId& id);

// The inverse of `case_name`; nothing for any other name, such as an imported one.
std::optional<CaseId> parse_case_name(std::string_view name);

// "cols=128", and with more axes "rows=8,cols=128".
std::string axes_text(const Axes& axes, std::string_view separator = ",");

// "sum", or "row_sums cols=128".
std::string problem_name(const CaseId& id);

struct MatrixShape {
  std::uint64_t rows = 0;
  std::uint64_t cols = 0;

  bool operator==(const MatrixShape&) const = default;
};

// For a case whose only axis is `cols`, and whose size is whole rows.
std::optional<MatrixShape> shape_of(const CaseId& id);

// "4096×5120"
std::string shape_text(const MatrixShape& shape);

// The shape, or else such as "2^20".
std::string size_text(const CaseId& id);

// The operation, with the axes that `size_text` leaves out.
std::string operation_text(const CaseId& id);

// "256" or "auto".
std::string block_name(std::uint64_t block);

}  // namespace warpgauge
