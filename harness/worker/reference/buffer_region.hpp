#pragma once

#include "worker/reference/inputs.hpp"

namespace warpgauge {

// Elements in a device's memory, and what they should hold.
struct BufferRegion {
  std::byte* data = nullptr;
  std::uint64_t count = 0;
  FillPattern content;
  std::uint64_t copies = 1;  // it is there this many times, `stride_bytes` apart
  std::uint64_t stride_bytes = 0;

  [[nodiscard]] std::uint64_t size_bytes() const {
    return count * warpgauge::size_bytes(content.type);
  }
  // One copy alone. They repeat, so any number will do.
  [[nodiscard]] BufferRegion copy(std::uint64_t number) const {
    return {data + number % copies * stride_bytes, count, content};
  }
};

}  // namespace warpgauge
