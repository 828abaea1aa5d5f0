// Neighbouring elements that move as one wide load or store.
#pragma once

#include <cstring>

#include "warpgauge/cuda.cuh"

namespace warpgauge {

// 16 bytes is the widest access that every GPU has.
template <typename T, int Width = 16 / sizeof(T)>
struct alignas(Width * sizeof(T)) Pack {
  static constexpr int width = Width;
  T elements[Width];
};

// The elements in one word of another type.
template <typename T, typename Word>
using PackIn = Pack<T, sizeof(Word) / sizeof(T)>;  // NOLINT(bugprone-sizeof-expression)

template <typename To, typename From>
WARPGAUGE_HOST_DEVICE To same_bits(const From& from) {
  static_assert(sizeof(To) == sizeof(From));
  To to;
  memcpy(static_cast<void*>(&to), static_cast<const void*>(&from), sizeof to);
  return to;
}

template <typename T>
__device__ const Pack<T>* as_packs(const T* vector) {
  return reinterpret_cast<const Pack<T>*>(vector);
}

template <typename T>
__device__ Pack<T>* as_packs(T* vector) {
  return reinterpret_cast<Pack<T>*>(vector);
}

// Given an `if` and __ldg, the compiler chooses between load and `otherwise` for each 16-bit
// element apart, which nearly doubles a dot's instructions. Cache hints that bypass L1 or evict
// early make hot data slower. A read-only load is not safe in a kernel that starts early.
template <typename T>
__device__ Pack<T> load_if(bool wanted, const Pack<T>* address, const Pack<T>& otherwise = {}) {
  auto bits = same_bits<uint4>(otherwise);
  asm volatile(
      "{ .reg .pred p;"
      "setp.ne.u32 p, %5, 0;"
      "@p ld.global.v4.u32 {%0, %1, %2, %3}, [%4]; }"
      : "+r"(bits.x), "+r"(bits.y), "+r"(bits.z), "+r"(bits.w)
      : "l"(address), "r"(wanted ? 1U : 0U));
  return same_bits<Pack<T>>(bits);
}

// How many elements `address` lies past the start of a pack.
template <typename T>
WARPGAUGE_HOST_DEVICE int misalignment(const T* address) {
  return static_cast<int>(reinterpret_cast<std::uintptr_t>(address) % sizeof(Pack<T>) / sizeof(T));
}

// A pack's worth of elements from any address, read as the two aligned packs that hold them.
// Both must lie inside the vector.
template <typename T>
class ShiftedPack {
 public:
  ShiftedPack() = default;
  __device__ ShiftedPack(bool wanted, const T* address, int shift)
      : low_(load_if(wanted, as_packs(address - shift))),
        high_(load_if(wanted && shift != 0, as_packs(address - shift) + 1)) {}

  // Registers cannot be indexed, so the words move by two, then by one, and then by half of one.
  __device__ Pack<T> shifted(int shift) const {
    const unsigned bytes = shift * sizeof(T);
    unsigned words[8];
    memcpy(words, &low_, sizeof low_);
    memcpy(words + 4, &high_, sizeof high_);
#pragma unroll
    for (int w = 0; w < 6; ++w) words[w] = (bytes & 8U) != 0 ? words[w + 2] : words[w];
#pragma unroll
    for (int w = 0; w < 5; ++w) words[w] = (bytes & 4U) != 0 ? words[w + 1] : words[w];
#pragma unroll
    for (int w = 0; w < 4 && sizeof(T) == 2; ++w)
      words[w] = __funnelshift_r(words[w], words[w + 1], 8 * bytes);
    return same_bits<Pack<T>>(uint4{words[0], words[1], words[2], words[3]});
  }

 private:
  Pack<T> low_;
  Pack<T> high_;
};

// The middle of some vectors, in packs that are aligned for one of them. It stays a pack away from
// either end, so that the others can be read as ShiftedPacks.
struct WholePacks {
  std::uint64_t head;      // the elements before it
  std::uint64_t count;     // its packs
  std::uint64_t elements;  // in those

  template <typename T>
  static WholePacks of(const T* vector, std::uint64_t size) {
    constexpr std::uint64_t width = Pack<T>::width;
    const std::uint64_t head = 2 * width - misalignment(vector);
    const std::uint64_t count = size > head + width ? (size - head) / width - 1 : 0;
    return {head, count, count * width};
  }

  // The index of the i-th element outside it.
  [[nodiscard]] __device__ std::uint64_t loose(std::uint64_t i) const {
    return i < head ? i : i + elements;
  }
};

template <typename T>
__device__ void store(Pack<T>* address, const Pack<T>& value) {
  *reinterpret_cast<uint4*>(address) = same_bits<uint4>(value);
}

template <typename Formula, typename T, int Width>
WARPGAUGE_HOST_DEVICE Pack<T, Width> elementwise(Pack<T, Width> left, const Pack<T, Width>& right) {
  for (int e = 0; e < Width; ++e)
    left.elements[e] = Formula::of(left.elements[e], right.elements[e]);
  return left;
}

// The sum over the packs' positions of the product of their elements.
template <typename T, int Width, int Vectors>
WARPGAUGE_HOST_DEVICE Accumulator<T> pack_sum(const Pack<T, Width> (&packs)[Vectors]) {
  Accumulator<T> sum{};
  for (int e = 0; e < Width; ++e) {
    auto product = static_cast<Accumulator<T>>(packs[0].elements[e]);
    for (int v = 1; v < Vectors; ++v) product *= static_cast<Accumulator<T>>(packs[v].elements[e]);
    sum = e == 0 ? product : sum + product;
  }
  return sum;
}

inline bool is_aligned(const void* pointer, std::size_t bytes) {
  return reinterpret_cast<std::uintptr_t>(pointer) % bytes == 0;
}

// Unused inputs are null, which is aligned.
inline bool inputs_are_aligned(const Call& call, std::size_t bytes) {
  for (const void* input : call.input_data) {
    if (!is_aligned(input, bytes)) return false;
  }
  return true;
}

}  // namespace warpgauge
