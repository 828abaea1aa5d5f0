// Wide loads and stores. A long add is bound by memory, and a short one by latency, so each has a
// kernel. tuned_shape.hpp makes the choices, and tuned.cu acts on them.
#pragma once

#include <type_traits>

#include "add/formulas.hpp"
#include "common/early_launch.cuh"
#include "common/pack.cuh"
#include "common/tuned_variant.hpp"

namespace warpgauge {

// Aligned vectors of any size, at any launch shape.
template <typename T, typename Formula, int Items>
__global__ void __launch_bounds__(1024, 1)
    long_add(const T* a, const T* b, T* sums, std::uint64_t packs, std::uint64_t size) {
  wait_for_earlier_kernels();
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
      if (at < packs) store(as_packs(sums) + at, elementwise<Formula>(left[item], right[item]));
    }
  }
#pragma unroll 1
  for (std::uint64_t i = packs * Pack<T>::width + thread_index(); i < size; i += thread_count()) {
    sums[i] = Formula::of(a[i], b[i]);
  }
}

// The same for unaligned vectors. The middle of the result is stored in whole packs, and the few
// elements on either side travel with the first of those.
template <typename T, typename Formula>
__global__ void __launch_bounds__(1024, 1)
    unaligned_add(const T* a, const T* b, T* sums, WholePacks middle, std::uint64_t size) {
  const int a_shift = misalignment(a + middle.head);
  const int b_shift = misalignment(b + middle.head);
  wait_for_earlier_kernels();
#pragma unroll 1
  for (std::uint64_t i = thread_index(); i < middle.count || middle.loose(i) < size;
       i += thread_count()) {
    const std::uint64_t first = middle.head + i * Pack<T>::width;
    const ShiftedPack<T> left(i < middle.count, a + first, a_shift);
    const ShiftedPack<T> right(i < middle.count, b + first, b_shift);
    if (const std::uint64_t at = middle.loose(i); at < size) sums[at] = Formula::of(a[at], b[at]);
    if (i < middle.count) {
      store(as_packs(sums + first),
            elementwise<Formula>(left.shifted(a_shift), right.shifted(b_shift)));
    }
  }
}

template <typename Word, typename T>
__device__ Word* word_at(T* vector, unsigned offset_bytes) {
  using Byte = std::conditional_t<std::is_const_v<T>, const char, char>;
  return reinterpret_cast<Word*>(reinterpret_cast<Byte*>(vector) + offset_bytes);
}

// Aligned vectors, cut into `Items` equal parts and a short rest. A thread takes one word of each
// part, or else one element of the rest, so there is no loop and no warp waits for memory twice.
//
// Every instruction before the first load shows. Offsets in bytes get there soonest, and reading
// blockDim or gridDim would wait for another line of the constant cache.
template <typename T, typename Formula, unsigned Items>
__global__ void __launch_bounds__(short_block, 1)
    short_add(const T* a, const T* b, T* sums, unsigned part_bytes, unsigned size) {
  using Word = uint4;
  constexpr unsigned word_bytes = sizeof(Word);
  const unsigned first = (blockIdx.x * short_block + threadIdx.x) * word_bytes;
  wait_for_earlier_kernels();
  if (first < part_bytes) {
    Word words[Items];
#pragma unroll
    for (unsigned item = 0; item < Items; ++item) {
      const auto load = [&](const T* vector) {
        // Not a read-only load, which the compiler would be free to move behind a store.
        const Word word = *word_at<const Word>(vector, first + item * part_bytes);
        return same_bits<Pack<T>>(word);
      };
      words[item] = same_bits<Word>(elementwise<Formula>(load(a), load(b)));
    }
#pragma unroll
    for (unsigned item = 0; item < Items; ++item) {
      *word_at<Word>(sums, first + item * part_bytes) = words[item];
    }
  } else {
    const unsigned i = Items * part_bytes / sizeof(T) + (first - part_bytes) / word_bytes;
    if (i < size) sums[i] = Formula::of(a[i], b[i]);
  }
}

}  // namespace warpgauge
