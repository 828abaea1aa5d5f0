// The machine's GPUs and the CUDA software around them. No context is created.
#pragma once

#include <string>
#include <vector>

#include "report/inventory.hpp"

namespace warpgauge {

Inventory cuda_inventory();

// Throws CudaError.
std::string pci_address_of(int device);

// Why CUDA finds no GPU, from what it answers. Versions are as the API counts them, 0 for none.
std::string why_no_gpu(int error, int driver_api, int runtime, const char* visible_devices);

}  // namespace warpgauge
