// A worker's side of the protocol.
#pragma once

#include <memory>

#include "base/errors.hpp"
#include "protocol/protocol.hpp"
#include "worker/device.hpp"
#include "worker/driver/driver_bench.hpp"
#include "worker/loaders/plain_kernel.hpp"

namespace warpgauge {

// The kinds of device that a worker was built with.
struct Backends {
  std::vector<Backend> built;
  Inventory (*inventory)(Backend, std::optional<std::uint64_t> timer_to_prove);
  std::unique_ptr<Device> (*open)(Backend, std::uint64_t index, Timer);
  std::unique_ptr<DriverBench> (*open_driver)(std::uint64_t index) = nullptr;
  OpenModule open_module = nullptr;
};

// Reads the request and answers it; false if that fails. After a case that leaves the process
// suspect, it returns with the rest undone.
bool serve(const Backends& backends);

// What a worker does when a person starts it: it is a Google Benchmark program, in one process.
ExitCode run_by_hand(const std::vector<std::string>& arguments, const Backends& backends);

}  // namespace warpgauge
