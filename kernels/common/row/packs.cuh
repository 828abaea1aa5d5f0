// A row's packs between their stored type and the type of the arithmetic.
#pragma once

#include "common/pack.cuh"

namespace warpgauge {

template <typename T>
using WidePack = Pack<Accumulator<T>, Pack<T>::width>;

template <typename T>
__device__ WidePack<T> widen(const Pack<T>& pack) {
  WidePack<T> wide;
#pragma unroll
  for (int e = 0; e < Pack<T>::width; ++e) {
    if constexpr (std::is_same_v<T, __nv_bfloat16>) {
      // One instruction an element, where the conversion takes two for the odd ones.
      const unsigned pair = same_bits<Pack<unsigned>>(pack).elements[e / 2];
      wide.elements[e] = __uint_as_float(e % 2 == 0 ? pair << 16U : pair & 0xffff0000U);
    } else {
      wide.elements[e] = static_cast<Accumulator<T>>(pack.elements[e]);
    }
  }
  return wide;
}

// 16-bit elements are rounded and compared two at a time.
template <typename T>
using PairOf = std::conditional_t<std::is_same_v<T, __half>, __half2, __nv_bfloat162>;

template <typename T>
__device__ Pack<T> narrow(const WidePack<T>& wide) {
  if constexpr (sizeof(T) == 2) {
    Pack<PairOf<T>> pairs;
#pragma unroll
    for (int p = 0; p < 4; ++p) {
      const float2 pair{wide.elements[2 * p], wide.elements[2 * p + 1]};
      if constexpr (std::is_same_v<T, __half>) {
        pairs.elements[p] = __float22half2_rn(pair);
      } else {
        pairs.elements[p] = __float22bfloat162_rn(pair);
      }
    }
    return same_bits<Pack<T>>(pairs);
  } else {
    return wide;
  }
}

// A pack's worth of a vector that has a value for each column. Unless `Aligned` it may start
// anywhere, and nothing outside it is read. The loads have time to arrive until `pack` is called.
template <typename T, bool Aligned>
class ColumnPack {
 public:
  __device__ void load_if(bool wanted, const T* address) {
    if constexpr (Aligned) {
      words_ = same_bits<uint4>(
          warpgauge::load_if(wanted, as_packs(address), same_bits<Pack<T>>(words_)));
    } else if (!wanted) {
      return;
    } else if constexpr (sizeof(T) == 2) {
      // Three whole words, and the two elements that lie after them or around them.
      const int odd = misalignment(address) % 2;
      const auto* const words = reinterpret_cast<const unsigned*>(address + odd);
      const auto* const halves = reinterpret_cast<const std::uint16_t*>(address);
      words_ = {words[0], words[1], words[2], halves[odd != 0 ? 0 : 6]};
      last_ = halves[7];
    } else {
      const auto* const words = reinterpret_cast<const unsigned*>(address);
      words_ = {words[0], words[1], words[2], words[3]};
    }
  }

  // Given an address with the same alignment.
  __device__ Pack<T> pack(const T* address) const {
    if constexpr (Aligned || sizeof(T) != 2) {
      return same_bits<Pack<T>>(words_);
    } else {
      // Which halves of two words to take.
      constexpr unsigned both_low = 0x5410;
      constexpr unsigned high_and_low = 0x5432;
      constexpr unsigned second_word = 0x7654;
      const bool odd = misalignment(address) % 2 != 0;
      const auto [first, second, third, loose] = words_;
      return same_bits<Pack<T>>(
          uint4{__byte_perm(loose, first, odd ? both_low : second_word),
                __byte_perm(first, second, odd ? high_and_low : second_word),
                __byte_perm(second, third, odd ? high_and_low : second_word),
                __byte_perm(odd ? third : loose, last_, odd ? high_and_low : both_low)});
    }
  }

 private:
  uint4 words_{};
  unsigned last_ = 0;
};

}  // namespace warpgauge
