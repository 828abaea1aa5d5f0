// The `driver/` cases: what the driver's own work costs a program, by the host's clock.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace warpgauge {

enum class DriverTask : std::uint8_t {
  context,
  module_load,
  ptx_compile,
  launch_queue,
  launch_wait,
  event,
  query_host_pointer,
  query_device_pointer,
  allocate,
  allocate_on_stream,
  pin,
  graph_build,
  graph_launch,
  graph_replay,
  upload,
  download,
  copy_on_device,
};

// What a comparison of two drivers has a row for.
enum class Area : std::uint8_t { results, kernels, calls, copies, start_up };

constexpr auto names(Area /*tag*/) {
  return std::to_array<std::string_view>(
      {"results", "kernel speed", "launch and API costs", "copies", "start-up"});
}

struct DriverCost {
  std::string_view name;
  DriverTask task;
  Area area;
  // The least that its threshold is by default. A host's times vary more than a GPU's.
  double threshold;
  std::uint64_t size_bytes = 0;  // of the memory that it copies, allocates or pins
  bool pinned = false;           // the host's side of a copy
};

inline constexpr auto driver_costs = [] {
  using enum DriverTask;
  using enum Area;
  constexpr std::uint64_t small = 4U << 10U;
  constexpr std::uint64_t large = 32U << 20U;
  // Named, since nvcc 12.4 takes a temporary array for expired.
  constexpr DriverCost rows[] = {
      {"driver/context", context, start_up, 0.1},
      {"driver/module-load", module_load, start_up, 0.15},
      {"driver/ptx-compile", ptx_compile, start_up, 0.25},
      {"driver/launch-queue", launch_queue, calls, 0.25},
      {"driver/launch-wait", launch_wait, calls, 0.15},
      {"driver/event", event, calls, 0.15},
      {"driver/pointer-query-host", query_host_pointer, calls, 0.15},
      {"driver/pointer-query-device", query_device_pointer, calls, 0.15},
      {"driver/malloc", allocate, calls, 0.25, large},
      {"driver/malloc-async", allocate_on_stream, calls, 0.15, large},
      {"driver/pin", pin, calls, 0.25, large},
      {"driver/graph-build", graph_build, calls, 0.25},
      {"driver/graph-launch", graph_launch, calls, 0.15},
      {"driver/graph-replay", graph_replay, calls, 0.1},
      {"driver/upload-small-pinned", upload, copies, 0.15, small, true},
      {"driver/upload-small-pageable", upload, copies, 0.15, small},
      {"driver/upload-large-pinned", upload, copies, 0.1, large, true},
      {"driver/upload-large-pageable", upload, copies, 0.25, large},
      {"driver/download-small-pinned", download, copies, 0.15, small, true},
      {"driver/download-small-pageable", download, copies, 0.15, small},
      {"driver/download-large-pinned", download, copies, 0.1, large, true},
      {"driver/download-large-pageable", download, copies, 0.25, large},
      {"driver/copy-device", copy_on_device, copies, 0.05, 8 * large},
  };
  return std::to_array(rows);
}();

// Null for any other case.
constexpr const DriverCost* driver_cost_named(std::string_view name) {
  for (const DriverCost& cost : driver_costs) {
    if (cost.name == name) return &cost;
  }
  return nullptr;
}

}  // namespace warpgauge
