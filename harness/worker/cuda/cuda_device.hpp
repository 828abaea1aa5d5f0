// The machine's GPUs, and one of them as a Device.
#pragma once

#include <memory>

#include "protocol/protocol.hpp"
#include "worker/device.hpp"
#include "worker/driver/driver_bench.hpp"

namespace warpgauge {

// It creates a context only on the GPU whose kernel timer is to prove itself.
Inventory cuda_inventory(std::optional<std::uint64_t> timer_to_prove = {});

// Throws CudaError.
std::string pci_address_of(int device);

// Why CUDA finds no GPU, from what it answers. Versions are as the API counts them, 0 for none.
std::string why_no_gpu(int error, int driver_api, int runtime, const char* visible_devices);

// `index` is CUDA's. Throws DeviceFault when the GPU cannot be used.
std::unique_ptr<Device> open_cuda_device(int index, Timer timer);

std::unique_ptr<DriverBench> open_cuda_driver(std::uint64_t index);

}  // namespace warpgauge
