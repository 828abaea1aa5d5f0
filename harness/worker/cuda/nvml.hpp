// NVML, opened at run time. Where it is missing or will not answer, the value is left empty.
#pragma once

#include <set>
#include <string>
#include <vector>

#include "report/report.hpp"

namespace warpgauge {

// In full, such as "580.178.04".
std::string kernel_module_version();

class Sensors {
 public:
  // By address, since CUDA and NVML number the GPUs differently.
  explicit Sensors(const std::string& pci_address);

  // The VBIOS, MIG mode, top clocks and power limit.
  void describe(DeviceDescription& device) const;

  // The clocks, the temperature, and the processes on the GPU besides this one.
  void read(RoundConditions& conditions) const;

  // What holds the clocks down now. Idling, and clocks that an operator has set, do not count.
  [[nodiscard]] std::vector<std::string> throttle_reasons() const;

  // By every process.
  [[nodiscard]] std::optional<double> used_bytes() const;
  // Recent GPUs give the mean of the last second.
  [[nodiscard]] std::optional<double> power_w() const;

 private:
  void* handle_ = nullptr;
};

// How many of NVML's processes are not this one; nothing if that cannot be told.
using ProcessIds = std::multiset<unsigned>;
std::optional<std::uint64_t> count_others(const ProcessIds& computing, const ProcessIds& drawing,
                                          const ProcessIds& mps_clients);

std::vector<std::string> throttle_reason_names(std::uint64_t mask);

}  // namespace warpgauge
