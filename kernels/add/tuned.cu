// 16-byte loads and stores. A long add is bound by memory; in a short one every instruction before
// the first load shows, so it has a kernel with no loop and 32-bit indices.
#include <algorithm>

#include "common/items.hpp"
#include "common/pack.cuh"
#include "common/tuned_variant.hpp"

namespace warpgauge {
namespace {

constexpr int most_items = 4;

// Any size, alignment and launch shape. `packs` is 0 if a vector is unaligned.
template <typename T, int Items>
__global__ void __launch_bounds__(1024, 1)
    long_add(const T* a, const T* b, T* sums, std::uint64_t packs, std::uint64_t size) {
#pragma unroll 1
  for (std::uint64_t first = std::uint64_t{blockIdx.x} * blockDim.x * Items + threadIdx.x;
       first < packs; first += thread_count() * Items) {
    Pack<T> left[Items];
    Pack<T> right[Items];
#pragma unroll
    for (int item = 0; item < Items; ++item) {
      const std::uint64_t at = first + item * blockDim.x;
      left[item] = load_if(at < packs, as_packs(a) + at);
      right[item] = load_if(at < packs, as_packs(b) + at);
    }
#pragma unroll
    for (int item = 0; item < Items; ++item) {
      const std::uint64_t at = first + item * blockDim.x;
      if (at < packs) store(as_packs(sums) + at, left[item] + right[item]);
    }
  }
#pragma unroll 1
  for (std::uint64_t i = packs * Pack<T>::width + thread_index(); i < size; i += thread_count()) {
    sums[i] = a[i] + b[i];
  }
}

// One `Word` of aligned vectors a thread. The elements behind the last whole word have a block of
// their own, so that no warp waits for memory twice.
template <typename T, typename Word>
__global__ void __launch_bounds__(short_block)
    short_add(const T* a, const T* b, T* sums, unsigned size) {
  using Elements = PackIn<T, Word>;
  const auto load = [](const T* vector, unsigned at) {
    return same_bits<Elements>(__ldg(reinterpret_cast<const Word*>(vector) + at));
  };
  const unsigned words = size / Elements::width;
  const unsigned at = blockIdx.x * short_block + threadIdx.x;
  if (at < words) {
    reinterpret_cast<Word*>(sums)[at] = same_bits<Word>(load(a, at) + load(b, at));
  } else if (Elements::width > 1 && blockIdx.x * short_block >= words) {
    const unsigned i = words * Elements::width + threadIdx.x;
    if (i < size) sums[i] = a[i] + b[i];
  }
}

template <typename T>
class TunedAdd {
 public:
  static Plan plan(const Problem& problem) {
    const std::uint64_t items = std::max<std::uint64_t>(problem.items, 1);
    if (!has_kernel_for_items(items, most_items)) return refuse_items(items, most_items);
    if (is_short(problem)) {
      const std::uint64_t width = (is_tiny(problem) ? sizeof(Narrow) : sizeof(uint4)) / sizeof(T);
      const std::uint64_t grid =
          ceil_div(problem.size / width, short_block) + (problem.size % width != 0 ? 1 : 0);
      return {.passes = {pass_of(short_kernel(problem), grid, short_block)}};
    }
    const std::uint64_t packs = problem.size / Pack<T>::width;
    const std::uint64_t block = problem.block != 0 ? problem.block : 1024;
    const std::uint64_t tiles =
        std::clamp<std::uint64_t>(ceil_div(packs, items * block), 1, INT32_MAX);
    return {
        .passes = {pass_of(long_kernel(problem), problem.grid != 0 ? problem.grid : tiles, block)}};
  }

  static void enqueue(const Call& call) {
    const std::uint64_t size = call.problem.size;
    const bool aligned =
        inputs_are_aligned(call, sizeof(Pack<T>)) && is_aligned(call.output_data, sizeof(Pack<T>));
    if (aligned && is_short(call.problem)) {
      launch(call, 0, short_kernel(call.problem), call.input<T>(0), call.input<T>(1),
             call.output<T>(), static_cast<unsigned>(size));
    } else {
      launch(call, 0, long_kernel(call.problem), call.input<T>(0), call.input<T>(1),
             call.output<T>(), aligned ? size / Pack<T>::width : 0, size);
    }
  }

 private:
  using Narrow = std::conditional_t<sizeof(T) == 8, uint2, unsigned>;

  static std::uint64_t bytes_per_multiprocessor(const Problem& problem) {
    return problem.size * sizeof(T) / problem.device.multiprocessors;
  }

  static bool is_tiny(const Problem& problem) { return bytes_per_multiprocessor(problem) <= 2048; }

  static bool is_short(const Problem& problem) {
    return (problem.block == 0 || problem.block == short_block) && problem.grid == 0 &&
           problem.items <= 1 && bytes_per_multiprocessor(problem) <= 512U << 10U;
  }

  static auto short_kernel(const Problem& problem) {
    return is_tiny(problem) ? &short_add<T, Narrow> : &short_add<T, uint4>;
  }

  static auto long_kernel(const Problem& problem) {
    return with_items<most_items>(problem.items, []<int Items>(std::integral_constant<int, Items>) {
      return &long_add<T, Items>;
    });
  }
};

const CudaVariant<TunedAdd> add(tuned_variant("add"));

}  // namespace
}  // namespace warpgauge
