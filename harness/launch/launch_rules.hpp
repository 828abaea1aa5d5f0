// Whether a launch is legal on a device, and if not, why. Pure: no GPU is needed.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "launch/capability.hpp"
#include "launch/code_targets.hpp"
#include "warpgauge/types.hpp"

namespace warpgauge {

struct Launch {
  Dim3 grid;
  Dim3 block;
  std::uint64_t registers = 0;  // per thread; 0 when unknown
  std::uint64_t static_shared_bytes = 0;
  std::uint64_t dynamic_shared_bytes = 0;
  // The dynamic shared memory that a loaded kernel is allowed at present. When this is unknown, a
  // launch that needs the opt-in is legal, with a note.
  std::optional<std::uint64_t> allowed_dynamic_shared_bytes;
  // The most threads per block that the kernel itself accepts: its __launch_bounds__, or CUDA's
  // maxThreadsPerBlock attribute, which its registers may lower. 0 when there is none.
  std::uint64_t launch_bound = 0;
  bool uses_double = false;
  std::optional<Dim3> cluster;  // in blocks
  bool cooperative = false;
  std::optional<Binary> binary;  // rules about code apply only when this is known
};

struct Violation {
  std::string rule;     // a stable identifier, such as "threads_per_block"
  std::string message;  // the thing and the limit
  std::string remedy;
};

struct Occupancy {
  std::uint64_t blocks_per_sm = 0;
  double fraction = 0;  // resident warps over the most that a multiprocessor holds
  std::vector<std::string> limited_by;
};

struct LaunchVerdict {
  std::vector<Violation> violations;  // every broken rule; empty when the launch is legal
  std::vector<std::string> notes;
  std::optional<Launch> nearest_legal;  // for an illegal launch that has one
  std::optional<Occupancy> occupancy;   // for a legal launch
};

LaunchVerdict judge_launch(const DeviceLimits& limits, const Launch& launch);

// "256", "32,8" or "8,8,4": trailing ones are left out.
std::string shape_name(const Dim3& shape);

// The rules about code: whether the binary, the driver and the GPU fit together.
// Adds its violations and notes to the verdict.
void judge_code(const DeviceLimits& limits, const Launch& launch, LaunchVerdict& verdict);

// The rules about blocks that must run at once: a cluster, or a cooperative launch's whole grid.
// The other rules must have had their say.
void judge_together(const DeviceLimits& limits, const Launch& launch, LaunchVerdict& verdict);

// Makes the cluster legal, and the grid a multiple of it.
void fit_cluster(const DeviceLimits& limits, Launch& launch);

// x times y times z. Absurd shapes must stay too large, so it stops at the top instead of wrapping.
std::uint64_t volume(const Dim3& shape);

// Code built for an old capability keeps that capability's limit on the grid's x dimension.
std::uint64_t largest_grid_x(const DeviceLimits& limits, const Launch& launch);

}  // namespace warpgauge
