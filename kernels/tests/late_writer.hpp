#pragma once

#include <cuda_runtime_api.h>

#include <cstddef>

namespace warpgauge::testing {

// Spoils the bytes. Then it lets the next kernel start early, and mends them a millisecond later.
void queue_late_writer(cudaStream_t stream, void* data, std::size_t size_bytes);

}  // namespace warpgauge::testing
