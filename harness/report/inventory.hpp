// The devices of one kind that a worker can see.
#pragma once

#include <string>
#include <vector>

#include "report/report.hpp"

namespace warpgauge {

struct InventoryEntry {
  DeviceDescription device;
  Software software;
  std::string problem;  // why this worker cannot use the device, and the remedy; or empty
};

struct Inventory {
  std::vector<InventoryEntry> entries;  // by CUDA's numbering
  std::string problem;                  // why there are none
};

}  // namespace warpgauge
