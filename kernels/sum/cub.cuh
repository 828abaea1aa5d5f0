// The peer to beat: cub::DeviceReduce, called the fastest way that we have found.
//
// Offsets are 32 bits wide where the count fits. One vector goes in as a plain pointer, which CUB
// reads with wide loads; several are zipped. 16-bit elements go in as packed pairs. A short input
// goes in as the words that make it one of CUB's tiles, which takes one launch. docs/performance.md
// has the times of the other ways.
#pragma once

#include <thrust/iterator/transform_iterator.h>
#include <thrust/iterator/transform_output_iterator.h>
#include <thrust/iterator/zip_iterator.h>
#include <thrust/tuple.h>

#include <algorithm>
#include <array>
#include <cub/device/device_reduce.cuh>
#include <cuda/std/functional>
#include <utility>

#include "common/pack.cuh"
#include "common/terms.hpp"
#include "common/variants.hpp"

namespace warpgauge {

// Before CUB 2.4 (CUDA 12.5) there is no TransformReduce, and an iterator does the transforming.
template <typename Sum, typename Input, typename Output, typename Count, typename Transform>
cudaError_t sum_transformed(const Call& call, std::size_t& bytes, Input input, Output output,
                            Count count, Transform transform) {
#if CUB_VERSION >= 200400
  return cub::DeviceReduce::TransformReduce(call.scratch_data, bytes, input, output, count,
                                            cuda::std::plus<>{}, transform, Sum{}, stream_of(call));
#else
  return cub::DeviceReduce::Reduce(call.scratch_data, bytes,
                                   thrust::make_transform_iterator(input, transform), output, count,
                                   cuda::std::plus<>{}, Sum{}, stream_of(call));
#endif
}

// `query` calls CUB with null scratch, so that it only sets the bytes.
template <typename Query>
std::uint64_t cub_scratch_bytes(const Query& query) {
  std::size_t bytes = 0;
  // Without a usable GPU the query fails, and so will the launch, which reports it.
  if (query(bytes) != cudaSuccess) cudaGetLastError();
  return std::max<std::uint64_t>(bytes, 1);
}

// For a variant that needs a later CUB than the build's.
inline Plan refuse_cub(const std::string& needed) {
  return Plan::refused("This needs CUB " + needed + ", and the build has " +
                       std::to_string(CUB_MAJOR_VERSION) + "." + std::to_string(CUB_MINOR_VERSION) +
                       ". Build with -DWARPGAUGE_CCCL=DIR, or with a later toolkit.");
}

// The sum of the terms in one word of each vector.
template <typename T, typename Word>
struct WordSum {
  using Elements = PackIn<T, Word>;

  WARPGAUGE_HOST_DEVICE Accumulator<T> operator()(Word a) const {
    return pack_sum({same_bits<Elements>(a)});
  }
  WARPGAUGE_HOST_DEVICE Accumulator<T> operator()(thrust::tuple<Word, Word> words) const {
    return pack_sum(
        {same_bits<Elements>(thrust::get<0>(words)), same_bits<Elements>(thrust::get<1>(words))});
  }
  WARPGAUGE_HOST_DEVICE Accumulator<T> operator()(thrust::tuple<Word, Word, Word> words) const {
    return pack_sum({same_bits<Elements>(thrust::get<0>(words)),
                     same_bits<Elements>(thrust::get<1>(words)),
                     same_bits<Elements>(thrust::get<2>(words))});
  }
};

// Adds the terms behind the last whole word as CUB stores the total, to save a launch.
template <typename T, int Vectors, unsigned Width>
struct AddLoose {
  Terms<T, Vectors> terms;
  std::uint64_t size;

  WARPGAUGE_HOST_DEVICE Accumulator<T> operator()(Accumulator<T> total) const {
    for (unsigned back = 1; back < Width; ++back) {
      if (back <= size % Width) total += terms[size - back];
    }
    return total;
  }
};

// From the one that takes any input to the one that takes the fewest.
enum class CubWay : std::uint8_t { wide_offsets, narrow_offsets, half_packs, packs };

// Ranges in which another way than narrow offsets gains over 2% at some size, for an input of many
// tiles. They are from floating-point types on an H100, and other types of a width share them.
struct CubException {
  std::size_t element_bytes;
  int vectors;
  std::uint64_t least_size;
  std::uint64_t most_size;
  CubWay way;
};
inline constexpr std::array<CubException, 6> cub_exceptions{{
    {2, 1, 1U << 23U, 1U << 24U, CubWay::packs},
    {2, 2, 0, 1U << 21U, CubWay::wide_offsets},
    {2, 2, 1U << 23U, 1U << 24U, CubWay::packs},
    {4, 1, 1U << 22U, 1U << 23U, CubWay::packs},
    {4, 2, 1U << 22U, 1U << 30U, CubWay::packs},
    {8, 1, 1U << 20U, 1U << 21U, CubWay::packs},
}};

template <typename T, int Vectors>
struct CubSum {
  using Sum = Accumulator<T>;
  using UsualWord = std::conditional_t<sizeof(T) == 2, std::uint32_t, T>;

  template <typename Word>
  static auto words_of(const Call& call) {
    if constexpr (Vectors == 1) {
      return call.input<Word>(0);
    } else if constexpr (Vectors == 2) {
      return thrust::make_zip_iterator(call.input<Word>(0), call.input<Word>(1));
    } else {
      return thrust::make_zip_iterator(call.input<Word>(0), call.input<Word>(1),
                                       call.input<Word>(2));
    }
  }

  // For a call that takes no transform.
  static auto terms_of(const Call& call) {
    if constexpr (Vectors == 1 && sizeof(T) > 2) {
      return call.input<T>(0);
    } else {
      return thrust::make_transform_iterator(words_of<T>(call), WordSum<T, T>{});
    }
  }

  // AddLoose costs a short sum up to 5% even with nothing to add, so whole packs do without it.
  template <typename Word, typename Count, bool AreWhole = sizeof(Word) == sizeof(T)>
  static cudaError_t reduce_words(const Call& call, std::size_t& bytes) {
    constexpr unsigned width = PackIn<T, Word>::width;
    const auto input = words_of<Word>(call);
    const auto count = static_cast<Count>(call.problem.size / width);
    Sum* const output = call.output<Sum>();
    if constexpr (!AreWhole) {
      const AddLoose<T, Vectors, width> finish{Terms<T, Vectors>::of(call), call.problem.size};
      return sum_transformed<Sum>(call, bytes, input,
                                  thrust::make_transform_output_iterator(output, finish), count,
                                  WordSum<T, Word>{});
    } else if constexpr (width == 1 && Vectors == 1 && sizeof(T) > 2) {
      return cub::DeviceReduce::Sum(call.scratch_data, bytes, input, output, count,
                                    stream_of(call));
    } else {
      return sum_transformed<Sum>(call, bytes, input, output, count, WordSum<T, Word>{});
    }
  }

  // With null scratch, CUB only sets `bytes`.
  static cudaError_t reduce(const Call& call, std::size_t& bytes, CubWay way) {
    if (way == CubWay::wide_offsets) return reduce_words<T, std::uint64_t>(call, bytes);
    if (way == CubWay::packs) {
      return call.problem.size % Pack<T>::width == 0
                 ? reduce_words<uint4, std::uint32_t, true>(call, bytes)
                 : reduce_words<uint4, std::uint32_t, false>(call, bytes);
    }
    if constexpr (sizeof(T) < sizeof(uint2)) {
      if (way == CubWay::half_packs) return reduce_words<uint2, std::uint32_t, true>(call, bytes);
    }
    // For three vectors of pairs, 64-bit offsets happen to compile to the faster kernel.
    using Count = std::conditional_t<sizeof(T) == 2 && Vectors == 3, std::uint64_t, std::uint32_t>;
    return reduce_words<UsualWord, Count>(call, bytes);
  }

  // Short of 2^32 by enough that stepping past the end cannot wrap.
  static bool fits_narrow(std::uint64_t size) { return size <= 0xf0000000U; }

  // CUB fills the GPU, with at least 128 threads on each multiprocessor.
  static std::uint64_t depth(const Problem& problem) {
    return problem.size / (problem.device.multiprocessors * 128) + 128;
  }

  // For aligned vectors. CUB loads a full tile at once, and any other a word after another, so the
  // best word fills the tile exactly, and the next best is the widest. Loose terms wait for memory
  // once more, so packs that leave some are worth it only where they save the second launch.
  static CubWay fastest_way(std::uint64_t size) {
    constexpr std::uint64_t tile_words = 16384 / sizeof(Sum);
    if (size == tile_words) return sizeof(T) == 2 ? CubWay::wide_offsets : CubWay::narrow_offsets;
    if (size == tile_words * PackIn<T, UsualWord>::width) return CubWay::narrow_offsets;
    if (size == tile_words * PackIn<T, uint2>::width) return CubWay::half_packs;
    const bool saves_a_launch = size / PackIn<T, UsualWord>::width > tile_words;
    const bool is_whole = size % Pack<T>::width == 0;
    if (size / Pack<T>::width <= tile_words && (is_whole || saves_a_launch)) return CubWay::packs;
    for (const CubException& row : cub_exceptions) {
      if (saves_a_launch && row.element_bytes == sizeof(T) && row.vectors == Vectors &&
          size >= row.least_size && size <= row.most_size && (is_whole || row.way != CubWay::packs))
        return row.way;
    }
    return fits_narrow(size) ? CubWay::narrow_offsets : CubWay::wide_offsets;
  }

  static Plan plan(const Problem& problem) {
    Plan plan{.depth = depth(problem)};
    const CubWay fastest = fastest_way(problem.size);
    for (const CubWay way :
         {CubWay::wide_offsets, std::min(fastest, CubWay::narrow_offsets), fastest}) {
      const auto query = [&](std::size_t& bytes) { return reduce({problem, plan}, bytes, way); };
      plan.scratch_bytes = std::max(plan.scratch_bytes, cub_scratch_bytes(query));
    }
    return plan;
  }

  static void enqueue(const Call& call) {
    const CubWay allowed = inputs_are_aligned(call, sizeof(uint4))       ? CubWay::packs
                           : inputs_are_aligned(call, sizeof(UsualWord)) ? CubWay::narrow_offsets
                                                                         : CubWay::wide_offsets;
    std::size_t bytes = call.plan.scratch_bytes;
    check_cuda(reduce(call, bytes, std::min(fastest_way(call.problem.size), allowed)));
  }
};

}  // namespace warpgauge
