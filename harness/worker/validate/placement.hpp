// Lays a case's buffers out in a device's memory, each between two guard bands.
#pragma once

#include <string>
#include <vector>

#include "worker/device.hpp"

namespace warpgauge {

inline constexpr std::uint64_t alignment_bytes = 256;  // as from cudaMalloc

struct WantedBuffer {
  std::string name;  // as a message calls it
  Type type = Type::f32;
  std::uint64_t count = 0;
  std::uint64_t offset = 0;  // how many elements it starts past an aligned address
  bool is_copied = true;
};

struct GuardedBuffer {
  std::string name;
  BufferRegion before;
  BufferRegion body;
  BufferRegion after;
};

// The wanted buffers and then the scratch, with that and the guard bands poisoned. Each is there in
// up to `most_copies` copies, and the scratch's count is a multiple of the others'. With `apart`,
// each is one allocation with no guard bands, for a sanitizer. Throws DeviceFault when memory is
// short.
std::vector<GuardedBuffer> place_buffers(Device& device, std::vector<WantedBuffer> wanted,
                                         std::uint64_t scratch_bytes, std::uint64_t most_copies,
                                         bool apart);

}  // namespace warpgauge
