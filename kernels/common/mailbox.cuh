// Hands one value from one block to another through global memory, with no fence and no atomic.
//
// Each 64-bit word carries 32 bits of the value and a mark that it is full. A word is stored and
// loaded whole, so a reader that sees the mark has the bits too. That saves the two trips to
// memory that a ticket counter spends on its fence and its atomic.
#pragma once

#include <cstdint>
#include <cstring>

namespace warpgauge {

// All zero bytes is an empty mailbox.
template <typename Value>
class alignas(2 * sizeof(Value)) Mailbox {
 public:
  __device__ void post(Value value) {
    std::uint32_t parts[part_count];
    memcpy(parts, &value, sizeof value);
#pragma unroll
    for (int p = 0; p < part_count; ++p) words_[p] = full | parts[p];
  }

  // Waits for the value, and leaves the mailbox empty for the next launch.
  __device__ Value take() {
    std::uint32_t parts[part_count];
    std::uint64_t arrived = 0;
    do {
      arrived = full;
#pragma unroll
      for (int p = 0; p < part_count; ++p) {
        const std::uint64_t word = words_[p];
        parts[p] = static_cast<std::uint32_t>(word);
        arrived &= word;
      }
    } while (arrived == 0);
#pragma unroll
    for (int p = 0; p < part_count; ++p) words_[p] = 0;
    Value value;
    memcpy(&value, parts, sizeof value);
    return value;
  }

 private:
  static constexpr int part_count = sizeof(Value) / 4;
  static constexpr std::uint64_t full = 1ULL << 32U;

  volatile std::uint64_t words_[part_count];
};

}  // namespace warpgauge
