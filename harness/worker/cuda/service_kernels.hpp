// The harness's own kernels. Each function queues its work on the stream.
#pragma once

#include <cuda_runtime_api.h>

#include <cstdint>
#include <string>
#include <string_view>

#include <vector>
#include "worker/reference/allowed.hpp"
#include "worker/reference/buffer_region.hpp"

namespace warpgauge {

struct Queue {
  cudaStream_t stream = nullptr;
  std::uint64_t resident_threads = 0;
};

// In host memory that the GPU can see.
struct BlockerState {
  std::uint32_t opened = 0;  // the number of the last blocker to be opened
  std::uint32_t timed_out = 0;
};

// The regions must not overlap.
void queue_fill(const Queue& queue, const std::vector<BufferRegion>& regions);

// Shared memory keeps what the last kernel left, often zeros, which hide a read of what a kernel
// has not written.
void queue_shared_poison(const Queue& queue);

// A memcpy would pass for timed work in a trace.
void queue_restore(const Queue& queue, const BufferRegion& to, const void* from);

// Lowers each region's entry of `firsts` to the first index that does not hold its content.
void queue_find_differences(const Queue& queue, const std::vector<BufferRegion>& regions,
                            std::uint64_t* firsts);

// Adds the vector's hash to `*hash`.
void queue_hash(const Queue& queue, const BufferRegion& region, std::uint64_t* hash);

// Adds the hash of each run of `width` elements to its entry of `hashes`.
void queue_row_hashes(const Queue& queue, const BufferRegion& region, std::uint64_t width,
                      std::uint64_t* hashes);

// Raises `*rank` to the highest `rank_of` the elements.
void queue_highest_rank(const Queue& queue, const BufferRegion& region, const RowLayout& rows,
                        const Allowed* table, std::uint64_t* rank);

// Reads the buffer through L2. A write would leave dirty lines for the timed kernel to pay for.
void queue_eviction(const Queue& queue, void* buffer, std::uint64_t size_bytes);

// Holds the stream until blocker `number` is opened, or until its patience runs out.
void queue_blocker(const Queue& queue, BlockerState* state, std::uint32_t number,
                   std::uint64_t patience_ns);

// Does nothing, at the start of a trace or between two parts of it.
void queue_opening_mark(const Queue& queue);
void queue_mark(const Queue& queue);

// What a kernel in a trace is, by its symbol. The empty and the spinning kernel count as work.
enum class Role : std::uint8_t { work, service, opening };
Role role_of(std::string_view symbol);

void queue_spin(const Queue& queue, std::int64_t cycles);
void queue_empty_kernel(const Queue& queue);

// The most blocks in a cluster; 0 where the GPU, or the code that it runs, has no clusters.
std::uint64_t largest_cluster_blocks();

std::string cub_version();

}  // namespace warpgauge
