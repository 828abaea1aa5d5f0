// A worker on one device, with a run's options. Every session starts from one.
#pragma once

#include "run/processes/worker.hpp"

namespace warpgauge {

// What it refers to must outlive it, and its sessions.
struct Testbed {
  const Worker& worker;
  const Target& target;
  const RunOptions& options;
  Timer timer = Timer::events;

  // Every case `not_run`, with this machine, the device and the build filled in.
  [[nodiscard]] Report blank_report(const Selection& selection) const;
};

}  // namespace warpgauge
