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
  memcpy(static_cast<void*>(&to), &from, sizeof to);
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

// Zeros unless `wanted`. Given an `if` and __ldg, the compiler chooses between load and zero for
// each 16-bit element apart, which nearly doubles a dot's instructions. Cache hints that bypass L1
// or evict early make hot data slower. A read-only load is not safe in a kernel that starts early.
template <typename T>
__device__ Pack<T> load_if(bool wanted, const Pack<T>* address) {
  uint4 bits{};
  asm volatile(
      "{ .reg .pred p;"
      "setp.ne.u32 p, %5, 0;"
      "@p ld.global.v4.u32 {%0, %1, %2, %3}, [%4]; }"
      : "+r"(bits.x), "+r"(bits.y), "+r"(bits.z), "+r"(bits.w)
      : "l"(address), "r"(wanted ? 1U : 0U));
  return same_bits<Pack<T>>(bits);
}

template <typename T>
__device__ Pack<T, 1> load_if(bool wanted, const Pack<T, 1>* address) {
  return wanted ? *address : Pack<T, 1>{};
}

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
