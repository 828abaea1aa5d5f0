#include "worker/validate/placement.hpp"

#include <algorithm>
#include <utility>

#include <bit>

namespace warpgauge {
namespace {

constexpr std::uint64_t guard_bytes = 16384;  // a 16-byte access by each thread of a whole block

// For the copies of the vectors, and again for those of the scratch. A longer buffer covers every
// slice of L2 by itself.
constexpr std::uint64_t room_for_copies_bytes = 128U << 20U;

std::uint64_t span_bytes(const GuardedBuffer& buffer) {
  const std::uint64_t bytes =
      buffer.before.size_bytes() + buffer.body.size_bytes() + buffer.after.size_bytes();
  return ceil_div(bytes, alignment_bytes) * alignment_bytes;
}

// Buffers that lie in a row, and are copied together.
struct BufferGroup {
  std::vector<GuardedBuffer*> members;
  std::uint64_t copies = 1;
  // The half of L2 that serves an address follows from the parity of some of its bits. Copies that
  // are a power of two apart therefore fall into each half equally often.
  bool is_balanced = false;

  [[nodiscard]] std::uint64_t stride_bytes() const {
    std::uint64_t bytes = 0;
    for (const GuardedBuffer* buffer : members) bytes += span_bytes(*buffer);
    return is_balanced && bytes <= 1U << 20U ? std::bit_ceil(bytes) : bytes;
  }
  [[nodiscard]] std::uint64_t size_bytes() const { return copies * stride_bytes(); }
  [[nodiscard]] std::uint64_t copies_that_fit(std::uint64_t most) const {
    return std::clamp<std::uint64_t>(
        room_for_copies_bytes / std::max<std::uint64_t>(stride_bytes(), 1), 1, most);
  }

  void place_at(std::byte* start) const {
    for (GuardedBuffer* buffer : members) {
      std::byte* next = std::exchange(start, start + span_bytes(*buffer));
      for (BufferRegion* part : {&buffer->before, &buffer->body, &buffer->after}) {
        *part = {next, part->count, part->content, copies, stride_bytes()};
        next += part->size_bytes();
      }
    }
  }
};

// In one block of memory.
void place_together(Device& device, const std::vector<WantedBuffer>& wanted,
                    std::vector<GuardedBuffer>& buffers, std::uint64_t most_copies) {
  BufferGroup vectors;
  BufferGroup single;
  BufferGroup scratch{.is_balanced = most_copies > 1};
  for (std::size_t index = 0; index < buffers.size(); ++index) {
    BufferGroup& copied = index + 1 < buffers.size() ? vectors : scratch;
    (wanted[index].is_copied ? copied : single).members.push_back(&buffers[index]);
  }
  const std::uint64_t most_scratches = scratch.copies_that_fit(most_copies);
  vectors.copies = vectors.copies_that_fit(most_scratches);
  scratch.copies = most_scratches / vectors.copies * vectors.copies;
  std::byte* next =
      device.reserve(vectors.size_bytes() + single.size_bytes() + scratch.size_bytes());
  for (const BufferGroup& group : {vectors, single, scratch})
    group.place_at(std::exchange(next, next + group.size_bytes()));
}

}  // namespace

std::vector<GuardedBuffer> place_buffers(Device& device, std::vector<WantedBuffer> wanted,
                                         std::uint64_t scratch_bytes, std::uint64_t most_copies,
                                         bool apart) {
  wanted.push_back({.name = "the scratch",
                    .count = ceil_div(std::min(scratch_bytes, UINT64_MAX / 2), sizeof(float)),
                    .is_copied = scratch_bytes > 0});
  std::vector<GuardedBuffer> buffers;
  for (const WantedBuffer& each : wanted) {
    const FillPattern content = poison(each.type, static_cast<unsigned>(buffers.size() % 15) + 1);
    const std::uint64_t guard = apart ? 0 : guard_bytes / size_bytes(each.type);
    buffers.push_back({each.name,
                       {nullptr, guard + each.offset, content},
                       {nullptr, each.count, content},
                       {nullptr, guard, content}});
  }
  if (apart) {
    device.reserve(0);
    for (GuardedBuffer& buffer : buffers)
      BufferGroup{{&buffer}}.place_at(device.allocate_apart(buffer.body.size_bytes()));
  } else {
    try {
      place_together(device, wanted, buffers, most_copies);
    } catch (const DeviceFault& fault) {
      if (fault.status() != Status::out_of_memory) throw;
      place_together(device, wanted, buffers, 1);
    }
  }
  std::vector<BufferRegion> poisoned{buffers.back().body};
  for (const GuardedBuffer& buffer : buffers)
    poisoned.insert(poisoned.end(), {buffer.before, buffer.after});
  device.fill(poisoned);
  return buffers;
}

}  // namespace warpgauge
