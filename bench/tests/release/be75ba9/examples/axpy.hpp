// What the axpy operation and its kernels share.
#pragma once

#include <cstdint>
#include <warpgauge/types.hpp>

inline constexpr float axpy_scale = 3;

// For trying the gate: cmake -DEXAMPLE_FLAW=slow, or =wrong.
enum class Flaw { none, slow, wrong };
#ifndef EXAMPLE_FLAW
#define EXAMPLE_FLAW none
#endif

// How many elements a kernel visits, starting over after the last. `slow` computes the first 1/32
// twice, which is 3.1% more work for the same answer. `wrong` loses the last element.
WARPGAUGE_HOST_DEVICE constexpr std::uint64_t axpy_visits(std::uint64_t size) {
  constexpr Flaw flaw = Flaw::EXAMPLE_FLAW;
  if (flaw == Flaw::slow) return size + size / 32;
  return flaw == Flaw::wrong ? size - 1 : size;
}
