#include "launch/launch_rules.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "launch/occupancy.hpp"

namespace warpgauge {
namespace {

struct Axis {
  char name;
  std::uint64_t Dim3::*extent;
};
constexpr std::array<Axis, 3> axes{{{'x', &Dim3::x}, {'y', &Dim3::y}, {'z', &Dim3::z}}};

std::uint64_t capped_product(std::uint64_t left, std::uint64_t right) {
  return right != 0 && left > UINT64_MAX / right ? UINT64_MAX : left * right;
}

std::uint64_t left_after(std::uint64_t total, std::uint64_t used) {
  return total - std::min(total, used);
}

std::string device_allows(const DeviceLimits& limits, std::uint64_t most) {
  return fmt::format("compute capability {} allows {}", capability_name(limits.capability), most);
}

std::string use_block_of(std::uint64_t threads) {
  return fmt::format("Use a block of {} threads or fewer.", threads);
}

void judge_dimensions(const DeviceLimits& limits, const Launch& launch, LaunchVerdict& verdict) {
  const auto judge = [&](std::string_view rule, std::string_view title, const Dim3& shape,
                         const Dim3& most, std::string_view advice) {
    for (const auto& [name, extent] : axes) {
      const std::uint64_t value = shape.*extent;
      if (value >= 1 && value <= most.*extent) continue;
      verdict.violations.push_back(
          {fmt::format("{}_{}", rule, name),
           fmt::format("{} {} is {}; {}.", title, name, value,
                       value == 0 ? "the least is 1" : device_allows(limits, most.*extent)),
           value == 0 ? "Round the size up, and skip the launch when there is no work."
                      : fmt::format("Use {} or less{}.", most.*extent, advice)});
    }
  };
  judge("block", "Block", launch.block, limits.max_block, "");
  judge("grid", "Grid", launch.grid, limits.max_grid, ", with a loop over the rest in the kernel");
}

std::uint64_t usable_registers(const DeviceLimits& limits, const Launch& launch) {
  return std::min(launch.registers, limits.registers_per_thread);
}

// The most threads that every rule allows, so that one remedy never leads to another refusal.
std::uint64_t most_threads(const DeviceLimits& limits, const Launch& launch) {
  const std::uint64_t fitting = largest_block(limits, usable_registers(limits, launch));
  return launch.launch_bound == 0 ? fitting : std::min(fitting, launch.launch_bound);
}

void judge_threads(const DeviceLimits& limits, const Launch& launch, LaunchVerdict& verdict) {
  const std::uint64_t threads = volume(launch.block);
  const std::string remedy = use_block_of(most_threads(limits, launch));
  if (threads > limits.max_threads_per_block) {
    verdict.violations.push_back(
        {"threads_per_block",
         fmt::format("{}{} threads per block; {}.", threads == UINT64_MAX ? "At least " : "",
                     threads, device_allows(limits, limits.max_threads_per_block)),
         remedy});
  }
  // CUDA lowers a kernel's bound to what its registers or the device allow. Those are the cause
  // then, and have rules of their own.
  const bool has_own_bound =
      launch.launch_bound != 0 &&
      launch.launch_bound < largest_block(limits, usable_registers(limits, launch));
  if (has_own_bound && threads > launch.launch_bound) {
    verdict.violations.push_back(
        {"launch_bound",
         fmt::format("{} threads per block; the kernel's __launch_bounds__ allows {}.", threads,
                     launch.launch_bound),
         remedy});
  }
}

void judge_registers(const DeviceLimits& limits, const Launch& launch, LaunchVerdict& verdict) {
  if (launch.registers > limits.registers_per_thread) {
    verdict.violations.push_back(
        {"registers_per_thread",
         fmt::format("{} registers per thread; {}.", launch.registers,
                     device_allows(limits, limits.registers_per_thread)),
         fmt::format("Compile with -maxrregcount={} or less.", limits.registers_per_thread)});
  }
  // The caps keep the product within 64 bits, and far above every limit.
  const std::uint64_t threads = std::min<std::uint64_t>(volume(launch.block), UINT32_MAX);
  const std::uint64_t registers = std::min<std::uint64_t>(launch.registers, UINT16_MAX);
  const std::uint64_t needed = registers_for_block(limits.capability, threads, registers);
  if (needed > limits.registers_per_block) {
    verdict.violations.push_back(
        {"registers_per_block",
         fmt::format("{} threads of {} registers take {} registers per block as allocated; {}.",
                     threads, registers, needed, device_allows(limits, limits.registers_per_block)),
         fmt::format("Use a block of {} threads or fewer, or make the kernel use fewer registers "
                     "with __launch_bounds__.",
                     most_threads(limits, launch))});
  }
}

// Static shared memory cannot use the opt-in.
std::uint64_t usable_static_bytes(const DeviceLimits& limits, const Launch& launch) {
  return std::min(launch.static_shared_bytes, limits.shared_bytes_per_block);
}

std::uint64_t most_shared_bytes(const DeviceLimits& limits) {
  return std::max(limits.shared_bytes_per_block, limits.shared_bytes_per_block_opt_in);
}

std::uint64_t room_for_dynamic_bytes(const DeviceLimits& limits, const Launch& launch) {
  return most_shared_bytes(limits) - usable_static_bytes(limits, launch);
}

void judge_shared_memory(const DeviceLimits& limits, const Launch& launch, LaunchVerdict& verdict) {
  const std::uint64_t fixed = launch.static_shared_bytes;
  const std::uint64_t dynamic = launch.dynamic_shared_bytes;
  if (fixed > limits.shared_bytes_per_block) {
    verdict.violations.push_back({"static_shared_memory",
                                  fmt::format("{} bytes of static shared memory; {}.", fixed,
                                              device_allows(limits, limits.shared_bytes_per_block)),
                                  fixed <= most_shared_bytes(limits)
                                      ? "Make it dynamic (extern __shared__), and opt in to more."
                                      : "Use smaller __shared__ arrays."});
  }
  const std::string opt_in = fmt::format(
      "Call cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, {}) first.",
      dynamic);
  const std::optional<std::uint64_t>& allowed = launch.allowed_dynamic_shared_bytes;
  if (dynamic > left_after(most_shared_bytes(limits), fixed)) {
    verdict.violations.push_back(
        {"shared_memory",
         fmt::format("{} bytes of dynamic{} shared memory; {} per block.", dynamic,
                     fixed == 0 ? "" : fmt::format(" and {} of static", fixed),
                     device_allows(limits, most_shared_bytes(limits))),
         fmt::format("Use {} dynamic bytes or fewer.", room_for_dynamic_bytes(limits, launch))});
  } else if (allowed && dynamic > *allowed) {
    verdict.violations.push_back(
        {"shared_memory_opt_in",
         fmt::format("{} bytes of dynamic shared memory; the kernel is allowed {}.", dynamic,
                     *allowed),
         opt_in});
  } else if (!allowed && dynamic > left_after(limits.shared_bytes_per_block, fixed)) {
    verdict.notes.push_back(fmt::format("More than {} bytes of shared memory needs an opt-in. {}",
                                        limits.shared_bytes_per_block, opt_in));
  }
}

LaunchVerdict apply_rules(const DeviceLimits& limits, const Launch& launch) {
  LaunchVerdict verdict;
  judge_threads(limits, launch, verdict);
  judge_dimensions(limits, launch, verdict);
  judge_registers(limits, launch, verdict);
  judge_shared_memory(limits, launch, verdict);
  judge_code(limits, launch, verdict);
  judge_together(limits, launch, verdict);
  return verdict;
}

// Keeps as much of x as it can, then of y, since x decides how loads coalesce. The grid grows to
// cover the same threads, and what its y or z cannot hold moves to x.
void fit_shape(const DeviceLimits& limits, Launch& launch) {
  std::uint64_t room = std::max<std::uint64_t>(most_threads(limits, launch), 1);
  Dim3 max_grid = limits.max_grid;
  max_grid.x = largest_grid_x(limits, launch);
  std::uint64_t folds = 1;
  for (const auto& [name, extent] : axes) {
    std::uint64_t& block = launch.block.*extent;
    std::uint64_t& grid = launch.grid.*extent;
    block = std::max<std::uint64_t>(block, 1);
    const std::uint64_t covered = capped_product(block, std::max<std::uint64_t>(grid, 1));
    block = std::min({block, limits.max_block.*extent, room});
    room /= block;
    grid = ceil_div(covered, block);
    if (name == 'x') continue;
    const std::uint64_t parts = ceil_div(grid, max_grid.*extent);
    grid = ceil_div(grid, parts);
    folds = capped_product(folds, parts);
  }
  launch.grid.x = std::min(capped_product(launch.grid.x, folds), max_grid.x);
}

void note_coverage(const Launch& asked, const Launch& nearest, LaunchVerdict& verdict) {
  const auto threads = [](const Launch& of) {
    return capped_product(volume(of.grid), volume(of.block));
  };
  const auto is_short = [&](const Axis& axis) {
    return capped_product(nearest.grid.*axis.extent, nearest.block.*axis.extent) <
           capped_product(asked.grid.*axis.extent, asked.block.*axis.extent);
  };
  if (threads(nearest) < threads(asked)) {
    verdict.notes.push_back(
        fmt::format("The nearest legal launch cannot cover the same threads: it has {}. Loop over "
                    "the rest in the kernel.",
                    threads(nearest)));
  } else if (std::ranges::any_of(axes, is_short)) {
    verdict.notes.emplace_back(
        "The nearest legal launch has as many threads, but in other dimensions. The kernel's "
        "indices must follow.");
  }
}

// There is none when the toolkit or the driver is at fault.
std::optional<Launch> nearest_legal(const DeviceLimits& limits, Launch launch) {
  if (std::optional<Binary>& binary = launch.binary) {
    std::erase_if(binary->targets, [&](const CodeTarget& target) {
      return binary->toolkit_version != 0 && binary->toolkit_version < first_toolkit(target);
    });
    if (!runnable_target(limits.capability, *binary))
      binary->targets = {best_target(limits.capability, binary->toolkit_version)};
  }
  launch.uses_double = launch.uses_double && limits.has_double;
  launch.registers = usable_registers(limits, launch);
  launch.static_shared_bytes = usable_static_bytes(limits, launch);
  launch.dynamic_shared_bytes =
      std::min({launch.dynamic_shared_bytes, room_for_dynamic_bytes(limits, launch),
                launch.allowed_dynamic_shared_bytes.value_or(UINT64_MAX)});
  fit_shape(limits, launch);
  fit_cluster(limits, launch);
  if (launch.cooperative) {
    const std::uint64_t room = occupancy_of(limits, launch).blocks_per_sm * limits.multiprocessors;
    const std::uint64_t step = launch.cluster.value_or(Dim3{}).x;
    if (volume(launch.grid) > room) {
      const Dim3 unit = launch.cluster.value_or(Dim3{});
      launch.grid = {room / volume(unit) * step, unit.y, unit.z};
    }
  }
  if (!apply_rules(limits, launch).violations.empty()) return std::nullopt;
  return launch;
}

}  // namespace

std::uint64_t volume(const Dim3& shape) {
  return capped_product(capped_product(shape.x, shape.y), shape.z);
}

LaunchVerdict judge_launch(const DeviceLimits& limits, const Launch& launch) {
  LaunchVerdict verdict = apply_rules(limits, launch);
  if (verdict.violations.empty()) {
    verdict.occupancy = occupancy_of(limits, launch);
  } else {
    verdict.nearest_legal = nearest_legal(limits, launch);
    if (verdict.nearest_legal) note_coverage(launch, *verdict.nearest_legal, verdict);
  }
  return verdict;
}

std::string shape_name(const Dim3& shape) {
  if (shape.z != 1) return fmt::format("{},{},{}", shape.x, shape.y, shape.z);
  return shape.y != 1 ? fmt::format("{},{}", shape.x, shape.y) : std::to_string(shape.x);
}

}  // namespace warpgauge
