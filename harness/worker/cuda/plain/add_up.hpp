// Adds up the partial sums that a plain kernel leaves. It is timed with that kernel.
#pragma once

#include <cuda_runtime_api.h>

#include <warpgauge/types.hpp>

namespace warpgauge {

// For types of 32 and 64 bits; integers wrap. `spare` has room for 256 values.
void queue_add_up(cudaStream_t stream, Type type, const void* values, std::uint64_t count,
                  void* spare, void* total);

}  // namespace warpgauge
