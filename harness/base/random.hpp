// Pseudo-random numbers that are the same on every machine, which <random>'s distributions and
// std::shuffle are not.
#pragma once

#include <cstdint>
#include <utility>
#include <vector>

#include "warpgauge/types.hpp"

namespace warpgauge {

inline constexpr std::uint64_t golden_step = 0x9e3779b97f4a7c15ULL;

// SplitMix64's output function: a bijection in which every bit depends on every other.
WARPGAUGE_HOST_DEVICE constexpr std::uint64_t scramble(std::uint64_t bits) {
  bits = (bits ^ (bits >> 30U)) * 0xbf58476d1ce4e5b9ULL;
  bits = (bits ^ (bits >> 27U)) * 0x94d049bb133111ebULL;
  return bits ^ (bits >> 31U);
}

// Number `index` of the stream `key`, without computing the ones before it.
WARPGAUGE_HOST_DEVICE constexpr std::uint64_t random_at(std::uint64_t key, std::uint64_t index) {
  return scramble(key + (index + 1) * golden_step);
}

class Random {
 public:
  explicit Random(std::uint64_t seed) : key_(scramble(seed)) {}

  std::uint64_t next() { return random_at(key_, index_++); }
  std::uint64_t below(std::uint64_t bound) { return next() % bound; }
  double unit() { return static_cast<double>(next() >> 11U) * 0x1p-53; }  // in [0, 1)

  template <typename T>
  void shuffle(std::vector<T>& values) {
    for (std::size_t left = values.size(); left > 1; --left) {
      std::swap(values[left - 1], values[below(left)]);
    }
  }

 private:
  std::uint64_t key_;
  std::uint64_t index_ = 0;
};

}  // namespace warpgauge
