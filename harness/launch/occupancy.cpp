#include "launch/occupancy.hpp"

#include <algorithm>
#include <array>
#include <utility>

namespace warpgauge {
namespace {

constexpr std::uint64_t warp_size = 32;
constexpr std::uint64_t unlimited = UINT64_MAX;

std::uint64_t round_up(std::uint64_t count, std::uint64_t step) {
  return ceil_div(count, step) * step;
}

// From 2.0 on. Before that, registers go to whole blocks.
std::uint64_t registers_for_warp(Capability capability, std::uint64_t registers_per_thread) {
  return round_up(registers_per_thread * warp_size, capability.major == 2 ? 64 : 256);
}

std::uint64_t blocks_by_registers(const DeviceLimits& limits, std::uint64_t threads,
                                  std::uint64_t registers) {
  const Capability capability = limits.capability;
  if (registers == 0) return unlimited;
  if (capability.major == 1) {
    return limits.registers_per_sm / registers_for_block(capability, threads, registers);
  }
  // Each scheduler has a register file of its own, and a warp cannot straddle two.
  const std::uint64_t files = capability.major == 2 || capability == Capability{6, 0} ? 2 : 4;
  const std::uint64_t warps_per_file =
      limits.registers_per_sm / files / registers_for_warp(capability, registers);
  return warps_per_file * files / ceil_div(threads, warp_size);
}

std::uint64_t shared_granularity_bytes(Capability capability) {
  if (capability.major == 1) return 512;
  return capability.major == 2 || capability.major >= 8 ? 128 : 256;
}

std::uint64_t blocks_by_shared_memory(const DeviceLimits& limits, const Launch& launch) {
  const std::uint64_t used_bytes = launch.static_shared_bytes + launch.dynamic_shared_bytes +
                                   limits.reserved_shared_bytes_per_block;
  if (used_bytes == 0) return unlimited;
  return limits.shared_bytes_per_sm /
         round_up(used_bytes, shared_granularity_bytes(limits.capability));
}

}  // namespace

std::uint64_t registers_for_block(Capability capability, std::uint64_t threads,
                                  std::uint64_t registers_per_thread) {
  // 6.0 has two register files but admits blocks as if it had four, like the rest of its family.
  const std::uint64_t warps = round_up(ceil_div(threads, warp_size), capability.major < 3 ? 2 : 4);
  if (capability.major > 1) return warps * registers_for_warp(capability, registers_per_thread);
  return round_up(warps * warp_size * registers_per_thread, capability.minor < 2 ? 256 : 512);
}

std::uint64_t largest_block(const DeviceLimits& limits, std::uint64_t registers_per_thread) {
  std::uint64_t threads = limits.max_threads_per_block;
  while (threads >= warp_size &&
         registers_for_block(limits.capability, threads, registers_per_thread) >
             limits.registers_per_block) {
    threads -= warp_size;
  }
  return threads;
}

Occupancy occupancy_of(const DeviceLimits& limits, const Launch& launch) {
  const std::uint64_t threads = launch.block.x * launch.block.y * launch.block.z;
  const std::uint64_t warps = ceil_div(threads, warp_size);
  const std::uint64_t most_warps = limits.max_threads_per_sm / warp_size;
  const std::array<std::pair<const char*, std::uint64_t>, 4> bounds{{
      {"warps", most_warps / warps},
      {"blocks", limits.max_blocks_per_sm},
      {"registers", blocks_by_registers(limits, threads, launch.registers)},
      {"shared_memory", blocks_by_shared_memory(limits, launch)},
  }};

  Occupancy occupancy{.blocks_per_sm = unlimited};
  for (const auto& [name, blocks] : bounds) {
    occupancy.blocks_per_sm = std::min(occupancy.blocks_per_sm, blocks);
  }
  for (const auto& [name, blocks] : bounds) {
    if (blocks == occupancy.blocks_per_sm) occupancy.limited_by.emplace_back(name);
  }
  occupancy.fraction =
      static_cast<double>(occupancy.blocks_per_sm * warps) / static_cast<double>(most_warps);
  return occupancy;
}

}  // namespace warpgauge
