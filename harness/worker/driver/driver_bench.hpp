// Measures `driver/` cases. They have a process to themselves, in which nothing is traced.
#pragma once

#include "plan/driver_costs.hpp"
#include "worker/device.hpp"

namespace warpgauge {

// A sample is `prepare`, then `calls` times `call`, then `check`. Only the calls are timed.
struct CostWork {
  Work call;
  Work check;  // throws DeviceFault unless every call did its work
  std::uint64_t calls = 1;
  Work prepare = [] {};
};

// One sample warms up and is dropped. The rest take four times `sample_ms`, and are six or more.
std::vector<double> sample_cost(const CostWork& work, double sample_ms);

// Throws DeviceFault (wrong result) unless it holds.
void require_result(bool holds, const std::string& otherwise);

// Opening one starts nothing, so that `driver/context` can. Every function may throw DeviceFault.
class DriverBench {
 public:
  DriverBench() = default;
  DriverBench(const DriverBench&) = delete;
  DriverBench& operator=(const DriverBench&) = delete;
  virtual ~DriverBench() = default;

  virtual std::vector<double> samples_us(const DriverCost& cost, double sample_ms) = 0;

  // The memory that is held, and the sensors. The power takes over a second to read.
  virtual RoundConditions conditions(bool with_power) = 0;
};

CaseResult measure_cost(DriverBench& bench, const DriverCost& cost, std::uint64_t round,
                        double sample_ms);

}  // namespace warpgauge
