// The work of each `driver/` case. These need a context, and throw CudaError or DeviceFault.
#pragma once

#include <cuda_runtime_api.h>

#include "worker/driver/driver_bench.hpp"

namespace warpgauge {

struct CostSetting {
  const DriverCost& cost;
  cudaStream_t stream;
  double sample_ms;
};

using Samples = std::vector<double>;

Samples time_launches(const CostSetting& setting);
Samples time_events(const CostSetting& setting);
Samples time_graphs(const CostSetting& setting);
Samples time_modules(const CostSetting& setting);
Samples time_pointer_queries(const CostSetting& setting);
Samples time_allocations(const CostSetting& setting);
Samples time_pinning(const CostSetting& setting);
Samples time_copies(const CostSetting& setting);

// The GPU memory that the graph of `time_graphs` holds, once it is ready to launch.
double graph_bytes(cudaStream_t stream);

// Once the stream's work is done.
std::uint32_t word_at(const void* device_word, cudaStream_t stream);

}  // namespace warpgauge
