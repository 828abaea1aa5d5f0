#pragma once

#include <cstdint>

#include "warpgauge/types.hpp"

namespace warpgauge {

// Calls `use` with a zero of the unsigned type that is as wide as an element.
template <typename Use>
auto with_word(Type type, const Use& use) {
  if (size_bytes(type) == 2) return use(std::uint16_t{});
  return size_bytes(type) == 4 ? use(std::uint32_t{}) : use(std::uint64_t{});
}

}  // namespace warpgauge
