// Compute capabilities and their launch limits.
#pragma once

#include <compare>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "warpgauge/types.hpp"

namespace warpgauge {

struct Capability {
  int major = 0;
  int minor = 0;

  auto operator<=>(const Capability&) const = default;
};

// Accepts "8.6", "86", "sm_90a" and a GPU's name; throws InputError, naming `what`, otherwise.
Capability parse_capability(std::string_view text, std::string_view what);

std::string capability_name(Capability capability);  // "8.6"

// What a device allows. A live GPU fills this from its own attributes, so its capability need not
// be in the table; allocation granularities follow from `capability`.
struct DeviceLimits {
  Capability capability;
  std::uint64_t max_threads_per_block = 0;
  Dim3 max_block;
  Dim3 max_grid;
  std::uint64_t max_threads_per_sm = 0;
  std::uint64_t max_blocks_per_sm = 0;
  std::uint64_t registers_per_sm = 0;
  std::uint64_t registers_per_block = 0;
  std::uint64_t registers_per_thread = 0;
  std::uint64_t shared_bytes_per_block = 0;
  std::uint64_t shared_bytes_per_block_opt_in = 0;
  std::uint64_t shared_bytes_per_sm = 0;
  std::uint64_t reserved_shared_bytes_per_block = 0;
  bool has_double = true;
  std::uint64_t multiprocessors = 0;  // 0 when unknown
};

// The table's row. Throws InputError, listing the known capabilities, when there is none.
DeviceLimits limits_of(Capability capability);

// The capabilities in the table, oldest first.
std::vector<Capability> known_capabilities();

// The first CUDA version that builds for it; 0 if it is not in the table.
int first_toolkit(Capability capability);

// Of the Jetson and Drive parts that have had toolkits of their own.
bool is_tegra(Capability capability);

// The last CUDA version (12090 for 12.9) that builds for a capability which toolkits have dropped.
std::optional<int> last_toolkit(Capability capability);

}  // namespace warpgauge
