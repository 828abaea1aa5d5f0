#include <algorithm>
#include <cub/version.cuh>

#include <map>
#include <tuple>
#include "warpgauge/cuda.cuh"
#include "worker/cuda/service_kernels.hpp"
#include "worker/reference/row_inputs.hpp"

namespace warpgauge {
namespace {

using Counter = unsigned long long;  // the type that CUDA's 64-bit atomics take

constexpr unsigned block_threads = 256;

// A row of blocks for each copy.
dim3 grid_for(const Queue& queue, std::uint64_t count, std::uint64_t copies = 1) {
  const std::uint64_t threads =
      std::clamp<std::uint64_t>(count, 1, 4 * queue.resident_threads / copies);
  return to_cuda({ceil_div(threads, block_threads), copies});
}

// Regions of one type and of like length, for one launch with a layer of blocks for each. Most
// regions are guard bands, for which a launch costs more than the work.
struct RegionBatch {
  static constexpr unsigned most = 12;

  BufferRegion regions[most];  // NOLINT(modernize-avoid-c-arrays): std::array is for the host only
  unsigned places[most];       // NOLINT(modernize-avoid-c-arrays): in the caller's list
};

template <typename Word>
__device__ Word* words_of(const BufferRegion& region) {
  return reinterpret_cast<Word*>(region.data + blockIdx.y * region.stride_bytes);
}

template <typename Word>
struct VectorElements {
  static constexpr int unrolled = 4;

  static __device__ void fill(const BufferRegion& region, std::uint64_t i) {
    words_of<Word>(region)[i] = static_cast<Word>(element_bits(region.content, i));
  }
  static __device__ bool differs(const BufferRegion& region, std::uint64_t i) {
    return words_of<Word>(region)[i] != static_cast<Word>(element_bits(region.content, i));
  }
};

// Matrices have kernels of their own, so that their many registers do not slow down the others.
// These are slow to compile, so one serves every width of element.
struct MatrixElements {
  static constexpr int unrolled = 1;

  template <typename Use>
  static __device__ auto with_element(const BufferRegion& region, std::uint64_t i, const Use& use) {
    const std::uint64_t bits = buffer_bits(region.content, i);
    const std::size_t bytes = size_bytes(region.content.type);
    if (bytes == 1) return use(words_of<std::uint8_t>(region)[i], static_cast<std::uint8_t>(bits));
    if (bytes == 2)
      return use(words_of<std::uint16_t>(region)[i], static_cast<std::uint16_t>(bits));
    if (bytes == 4)
      return use(words_of<std::uint32_t>(region)[i], static_cast<std::uint32_t>(bits));
    return use(words_of<std::uint64_t>(region)[i], bits);
  }

  static __device__ void fill(const BufferRegion& region, std::uint64_t i) {
    with_element(region, i, [](auto& word, auto bits) { word = bits; });
  }
  static __device__ bool differs(const BufferRegion& region, std::uint64_t i) {
    return with_element(region, i, [](auto word, auto bits) { return word != bits; });
  }
};

// Calls `launch(elements, grid, batch)` until all the regions are covered.
template <typename Launch>
void in_batches(const Queue& queue, const std::vector<BufferRegion>& regions,
                const Launch& launch) {
  constexpr std::uint64_t short_length = 1U << 16U;
  std::map<std::tuple<bool, std::size_t, std::uint64_t>, std::vector<unsigned>> kinds;
  for (unsigned place = 0; place < regions.size(); ++place) {
    const BufferRegion& region = regions[place];
    kinds[{region.content.rows.set != RowSet::none, size_bytes(region.content.type),
           std::max(region.count, short_length)}]
        .push_back(place);
  }
  for (const auto& [kind, places] : kinds) {
    for (std::size_t first = 0; first < places.size(); first += RegionBatch::most) {
      RegionBatch batch{};
      unsigned layers = 0;
      std::uint64_t count = 0;
      std::uint64_t copies = 1;
      for (; layers < RegionBatch::most && first + layers < places.size(); ++layers) {
        batch.places[layers] = places[first + layers];
        batch.regions[layers] = regions[places[first + layers]];
        count = std::max(count, batch.regions[layers].count);
        copies = std::max(copies, batch.regions[layers].copies);
      }
      dim3 grid = grid_for(queue, count, copies);
      grid.z = layers;
      const bool is_matrix = std::get<0>(kind);
      with_word(batch.regions[0].content.type, [&]<typename Word>(Word) {
        is_matrix ? launch(MatrixElements(), grid, batch)
                  : launch(VectorElements<Word>(), grid, batch);
      });
    }
  }
}

// A trace tells the kernels of this namespace from those that are timed.
namespace warpgauge_service {

template <typename Made>
__global__ void fill(RegionBatch batch) {
  const BufferRegion region = batch.regions[blockIdx.z];
  if (blockIdx.y >= region.copies) return;
  for (std::uint64_t i = thread_index(); i < region.count; i += thread_count())
    Made::fill(region, i);
}

template <typename Word>
__global__ void restore(Word* to, const Word* from, std::uint64_t count) {
  for (std::uint64_t i = thread_index(); i < count; i += thread_count()) to[i] = from[i];
}

template <typename Made>
__global__ void find_difference(RegionBatch batch, Counter* firsts) {
  const BufferRegion region = batch.regions[blockIdx.z];
  if (blockIdx.y >= region.copies) return;
  std::uint64_t found = UINT64_MAX;
#pragma unroll Made::unrolled
  for (std::uint64_t i = thread_index(); i < region.count; i += thread_count()) {
    if (Made::differs(region, i) && i < found) found = i;
  }
  if (found != UINT64_MAX) atomicMin(firsts + batch.places[blockIdx.z], Counter{found});
}

template <typename Word>
__global__ void add_hash(BufferRegion region, Counter* hash) {
  const Word* const words = words_of<Word>(region);
  std::uint64_t sum = 0;
#pragma unroll 4
  for (std::uint64_t i = thread_index(); i < region.count; i += thread_count())
    sum += element_hash(words[i], i);
  for (int step = warpSize / 2; step > 0; step /= 2)
    sum += __shfl_down_sync(0xffffffffU, sum, step);
  if (threadIdx.x % warpSize == 0) atomicAdd(hash, Counter{sum});
}

// A thread takes every 32nd element of a piece of a row.
constexpr std::uint64_t piece_length = 1024;

template <typename Word>
__global__ void add_row_hashes(BufferRegion region, std::uint64_t width, Counter* hashes) {
  const std::uint64_t pieces = ceil_div(width, piece_length);
  for (std::uint64_t piece = thread_index() / 32; piece < region.count / width * pieces;
       piece += thread_count() / 32) {
    const Word* const words = words_of<Word>(region) + piece / pieces * width;
    const std::uint64_t first = piece % pieces * piece_length;
    std::uint64_t sum = 0;
    for (std::uint64_t col = first + threadIdx.x % 32; col < width && col < first + piece_length;
         col += 32)
      sum += element_hash(words[col], col);
    if (sum != 0) atomicAdd(hashes + piece / pieces, Counter{sum});
  }
}

template <typename T>
__global__ void raise_rank(const T* values, RowLayout rows, const Allowed* table, Counter* rank) {
  std::uint64_t highest = 0;
  for (std::uint64_t i = thread_index(); i < rows.count * rows.cols; i += thread_count()) {
    const Allowed allowed = table[rows.distinct_of(i / rows.cols) * rows.cols + i % rows.cols];
    const std::uint64_t own =
        rank_of(allowed, static_cast<double>(static_cast<Accumulator<T>>(values[i])), i);
    if (own > highest) highest = own;
  }
  if (highest > *rank) atomicMax(rank, Counter{highest});
}

constexpr unsigned usual_shared_bytes = 48 * 1024;

__global__ void fill_shared(std::uint32_t word) {
  __shared__ volatile std::uint32_t words[usual_shared_bytes / 4];  // NOLINT(*-avoid-c-arrays)
  for (unsigned i = threadIdx.x; i < usual_shared_bytes / 4; i += blockDim.x) words[i] = word;
}

__global__ void evict(uint4* words, std::uint64_t count, unsigned absent) {
  unsigned seen = 0;
#pragma unroll 4
  for (std::uint64_t i = thread_index(); i < count; i += thread_count()) {
    const uint4 word = __ldcg(words + i);
    seen |= word.x | word.y | word.z | word.w;
  }
  // Never true, which the compiler cannot know: it has to keep the loads.
  if (seen == absent) words[0].x = seen;
}

__device__ std::uint64_t now_ns() {
  std::uint64_t time_ns = 0;
  asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(time_ns));
  return time_ns;
}

__global__ void blocker(volatile BlockerState* state, std::uint32_t number,
                        std::uint64_t patience_ns) {
  const std::uint64_t start_ns = now_ns();
  while (state->opened != number) {
    if (now_ns() - start_ns < patience_ns) continue;
    state->timed_out = 1;
    return;
  }
}

__global__ void mark() {}
__global__ void opening_mark() {}

}  // namespace warpgauge_service
using namespace warpgauge_service;

__global__ void spin(std::int64_t cycles) {
  const std::int64_t start = clock64();
  while (clock64() - start < cycles) {
  }
}

__global__ void empty() {}

__global__ void cluster_probe() {}

}  // namespace

void queue_fill(const Queue& queue, const std::vector<BufferRegion>& regions) {
  in_batches(queue, regions, [&]<typename Made>(Made, dim3 grid, const RegionBatch& batch) {
    fill<Made><<<grid, block_threads, 0, queue.stream>>>(batch);
  });
}

void queue_shared_poison(const Queue& queue) {
  const auto grid = static_cast<unsigned>(ceil_div(queue.resident_threads, 512));
  fill_shared<<<grid, 512, 0, queue.stream>>>(static_cast<std::uint32_t>(poison(Type::f32, 0).key));
}

void queue_restore(const Queue& queue, const BufferRegion& to, const void* from) {
  with_word(to.content.type, [&]<typename Word>(Word) {
    restore<<<grid_for(queue, to.count), block_threads, 0, queue.stream>>>(
        reinterpret_cast<Word*>(to.data), static_cast<const Word*>(from), to.count);
  });
}

void queue_find_differences(const Queue& queue, const std::vector<BufferRegion>& regions,
                            std::uint64_t* firsts) {
  in_batches(queue, regions, [&]<typename Made>(Made, dim3 grid, const RegionBatch& batch) {
    find_difference<Made>
        <<<grid, block_threads, 0, queue.stream>>>(batch, reinterpret_cast<Counter*>(firsts));
  });
}

void queue_hash(const Queue& queue, const BufferRegion& region, std::uint64_t* hash) {
  const dim3 grid = grid_for(queue, region.count, region.copies);
  with_word(region.content.type, [&]<typename Word>(Word) {
    add_hash<Word>
        <<<grid, block_threads, 0, queue.stream>>>(region, reinterpret_cast<Counter*>(hash));
  });
}

void queue_row_hashes(const Queue& queue, const BufferRegion& region, std::uint64_t width,
                      std::uint64_t* hashes) {
  const dim3 grid = grid_for(queue, 32 * (region.count / width) * ceil_div(width, piece_length));
  with_word(region.content.type, [&]<typename Word>(Word) {
    add_row_hashes<Word><<<grid, block_threads, 0, queue.stream>>>(
        region, width, reinterpret_cast<Counter*>(hashes));
  });
}

void queue_highest_rank(const Queue& queue, const BufferRegion& region, const RowLayout& rows,
                        const Allowed* table, std::uint64_t* rank) {
  const auto launch_if_of = [&]<typename... Ts>(Ts...) {
    const auto launch_for = [&]<typename T>(const T* values) {
      if (Element<T>::type != region.content.type) return;
      raise_rank<<<grid_for(queue, region.count), block_threads, 0, queue.stream>>>(
          values, rows, table, reinterpret_cast<Counter*>(rank));
    };
    (launch_for(reinterpret_cast<const Ts*>(region.data)), ...);
  };
  launch_if_of(std::int8_t{}, std::int32_t{}, std::int64_t{}, __half{}, __nv_bfloat16{}, 0.F, 0.0);
}

void queue_eviction(const Queue& queue, void* buffer, std::uint64_t size_bytes) {
  // The buffer holds random f32 inputs, whose exponent bits are never 0 beside a set low bit.
  constexpr unsigned absent = 1;
  const auto grid = static_cast<unsigned>(ceil_div(queue.resident_threads, 512));
  evict<<<grid, 512, 0, queue.stream>>>(static_cast<uint4*>(buffer), size_bytes / sizeof(uint4),
                                        absent);
}

void queue_blocker(const Queue& queue, BlockerState* state, std::uint32_t number,
                   std::uint64_t patience_ns) {
  blocker<<<1, 1, 0, queue.stream>>>(state, number, patience_ns);
}

void queue_opening_mark(const Queue& queue) { opening_mark<<<1, 1, 0, queue.stream>>>(); }
void queue_mark(const Queue& queue) { mark<<<1, 1, 0, queue.stream>>>(); }

Role role_of(std::string_view symbol) {
  if (symbol.find("17warpgauge_service") == std::string_view::npos) return Role::work;
  return symbol.find("12opening_mark") == std::string_view::npos ? Role::service : Role::opening;
}

void queue_spin(const Queue& queue, std::int64_t cycles) {
  spin<<<1, 1, 0, queue.stream>>>(cycles);
}

void queue_empty_kernel(const Queue& queue) { empty<<<1, 32, 0, queue.stream>>>(); }

std::uint64_t largest_cluster_blocks() {
  cudaFuncAttributes attributes{};
  check_cuda(cudaFuncGetAttributes(&attributes, cluster_probe));
  if (attributes.ptxVersion < 90) return 0;

  const cudaLaunchConfig_t config{.gridDim = 16, .blockDim = block_threads};
  int blocks = 0;
  if (cudaFuncSetAttribute(cluster_probe, cudaFuncAttributeNonPortableClusterSizeAllowed, 1) !=
          cudaSuccess ||
      cudaOccupancyMaxPotentialClusterSize(&blocks, cluster_probe, &config) != cudaSuccess) {
    cudaGetLastError();
    return 0;
  }
  return static_cast<std::uint64_t>(blocks);
}

std::string cub_version() {
  return std::to_string(CUB_MAJOR_VERSION) + "." + std::to_string(CUB_MINOR_VERSION) + "." +
         std::to_string(CUB_SUBMINOR_VERSION);
}

}  // namespace warpgauge
