#include <fmt/format.h>

#include <algorithm>

#include "launch/launch_rules.hpp"
#include "launch/occupancy.hpp"

namespace warpgauge {
namespace {

constexpr std::uint64_t portable_cluster = 8;

std::uint64_t largest_cluster(Capability capability) {
  if (capability.major < 9) return 0;
  return capability.major <= 10 && !is_tegra(capability) ? 16 : portable_cluster;
}

void judge_cluster(const DeviceLimits& limits, const Launch& launch, LaunchVerdict& verdict) {
  const std::uint64_t blocks = volume(*launch.cluster);
  const std::uint64_t most = largest_cluster(limits.capability);
  const std::string capability = capability_name(limits.capability);
  const auto refuse = [&](const char* rule, const std::string& message, const std::string& remedy) {
    verdict.violations.push_back({rule, message, remedy});
  };
  if (most == 0) {
    return refuse("cluster_unsupported",
                  fmt::format("Compute capability {} has no clusters.", capability),
                  "Launch without one, or on capability 9.0 or later.");
  }
  if (blocks == 0 || blocks > most) {
    refuse("cluster_size",
           fmt::format("{} blocks in a cluster; compute capability {} allows 1 to {}.", blocks,
                       capability, most),
           fmt::format("Use a cluster of {} blocks or fewer, which every GPU with clusters takes.",
                       portable_cluster));
  } else if (blocks > portable_cluster) {
    verdict.notes.push_back(fmt::format(
        "A cluster of more than {} blocks needs cudaFuncAttributeNonPortableClusterSizeAllowed, "
        "and may not fit a MIG slice.",
        portable_cluster));
  }
  const auto [x, y, z] = *launch.cluster;
  if (blocks != 0 && (launch.grid.x % x != 0 || launch.grid.y % y != 0 || launch.grid.z % z != 0)) {
    refuse("cluster_grid",
           fmt::format("The grid {} is no multiple of the cluster {}.", shape_name(launch.grid),
                       shape_name(*launch.cluster)),
           "Round each dimension of the grid up to a multiple.");
  }
}

void judge_cooperative(const DeviceLimits& limits, const Launch& launch, LaunchVerdict& verdict) {
  if (limits.capability.major < 6) {
    verdict.violations.push_back({"cooperative_unsupported",
                                  fmt::format("Compute capability {} has no cooperative launches.",
                                              capability_name(limits.capability)),
                                  "Split the kernel where its grid synchronises."});
  }
  if (!verdict.violations.empty()) return;  // it has no occupancy
  const std::uint64_t each = occupancy_of(limits, launch).blocks_per_sm;
  const std::uint64_t most = each * limits.multiprocessors;
  if (volume(launch.grid) > most) {
    verdict.violations.push_back(
        {"cooperative_grid",
         fmt::format("{} blocks must all be resident; {} multiprocessors hold {} each, {} in all.",
                     volume(launch.grid), limits.multiprocessors, each, most),
         fmt::format("Use {} blocks or fewer, with a loop over the rest in the kernel.", most)});
  } else if (launch.cluster) {
    verdict.notes.emplace_back(
        "Clusters can leave multiprocessors unused, so fewer blocks may fit. "
        "cudaOccupancyMaxActiveClusters gives the count.");
  }
}

}  // namespace

void judge_together(const DeviceLimits& limits, const Launch& launch, LaunchVerdict& verdict) {
  if (launch.cluster) judge_cluster(limits, launch, verdict);
  if (launch.cooperative) judge_cooperative(limits, launch, verdict);
}

void fit_cluster(const DeviceLimits& limits, Launch& launch) {
  std::uint64_t room = largest_cluster(limits.capability);
  if (room == 0) launch.cluster.reset();
  if (!launch.cluster) return;
  if (volume(*launch.cluster) > room) room = portable_cluster;
  for (const auto extent : {&Dim3::x, &Dim3::y, &Dim3::z}) {
    std::uint64_t& blocks = *launch.cluster.*extent;
    blocks = std::clamp<std::uint64_t>(blocks, 1, room);
    room /= blocks;
    launch.grid.*extent = ceil_div(launch.grid.*extent, blocks) * blocks;
  }
}

}  // namespace warpgauge
