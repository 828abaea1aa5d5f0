#include <fmt/format.h>

#include <bit>
#include <chrono>
#include <cstdlib>
#include <cstring>

#if defined(__x86_64__)
#include <emmintrin.h>
#endif

#include "base/text.hpp"
#include "worker/cpu/cpu_device.hpp"
#include "worker/device.hpp"
#include "worker/reference/row_inputs.hpp"
#include "worker/reference/values.hpp"

namespace warpgauge {
namespace {

static_assert(std::endian::native == std::endian::little);

constexpr std::uint64_t cache_line_bytes = 64;

struct Free {
  void operator()(std::byte* memory) const { std::free(memory); }
};

// Calls `visit(address, word)` with each element of each copy of a region, and the word that
// belongs there, until it returns false. Returns the index at which it did, or else the count.
template <typename Visit>
std::uint64_t walk(const BufferRegion& region, const Visit& visit) {
  return with_word(region.content.type, [&]<typename Word>(Word /*tag*/) {
    for (std::uint64_t copy = 0; copy < region.copies; ++copy) {
      const BufferRegion one = region.copy(copy);
      for (std::uint64_t i = 0; i < one.count; ++i) {
        if (!visit(one.data + i * sizeof(Word), static_cast<Word>(buffer_bits(one.content, i))))
          return i;
      }
    }
    return region.count;
  });
}

class CpuDevice final : public Device {
 public:
  explicit CpuDevice(std::uint64_t most_placements) : most_placements_(most_placements) {}

  [[nodiscard]] std::uint64_t most_placements() const override { return most_placements_; }
  [[nodiscard]] DeviceInfo info() const override { return {.l2_bytes = cache_bytes_}; }
  [[nodiscard]] void* stream() const override { return nullptr; }

  LaunchCheck check_launches(const std::vector<Pass>& /*passes*/) override { return {}; }

  std::byte* reserve(std::uint64_t size_bytes) override {
    used_bytes_ = size_bytes;
    if (size_bytes <= capacity_bytes_) return memory_.get();
    memory_.reset();
    capacity_bytes_ = 0;
    const std::uint64_t available = available_memory_bytes();
    if (size_bytes <= available / 10 * 9) {
      memory_.reset(
          static_cast<std::byte*>(std::aligned_alloc(256, ceil_div(size_bytes, 256) * 256)));
    }
    if (!memory_) {
      throw DeviceFault(
          Status::out_of_memory,
          fmt::format("The case needs {}; this machine has {} available. Use smaller --sizes.",
                      format_bytes(size_bytes), format_bytes(available)));
    }
    capacity_bytes_ = size_bytes;
    return memory_.get();
  }

  void fill(const std::vector<BufferRegion>& regions) override {
    for (const BufferRegion& region : regions) {
      walk(region, [](std::byte* address, auto word) {
        std::memcpy(address, &word, sizeof word);
        return true;
      });
    }
  }

  std::optional<Difference> first_difference(const std::vector<BufferRegion>& regions) override {
    for (std::size_t index = 0; index < regions.size(); ++index) {
      const std::uint64_t same = walk(regions[index], [](const std::byte* address, auto word) {
        return std::memcmp(address, &word, sizeof word) == 0;
      });
      if (same < regions[index].count) return Difference{index, same};
    }
    return std::nullopt;
  }

  std::uint64_t hash(const BufferRegion& region) override {
    std::uint64_t sum = 0;
    for (std::uint64_t copy = 0; copy < region.copies; ++copy) {
      const std::byte* const data = region.copy(copy).data;
      for (std::uint64_t i = 0; i < region.count; ++i)
        sum += element_hash(bits_at(data, region.content.type, i), i);
    }
    return sum;
  }

  std::vector<std::uint64_t> row_hashes(const BufferRegion& region, std::uint64_t width) override {
    std::vector<std::uint64_t> hashes;
    for (std::uint64_t first = 0; first < region.count; first += width)
      hashes.push_back(
          hash({region.data + first * size_bytes(region.content.type), width, region.content}));
    return hashes;
  }

  std::uint64_t highest_rank(const BufferRegion& region, const RowLayout& rows,
                             std::span<const Allowed> table) override {
    const Type type = region.content.type;
    std::uint64_t highest = 0;
    for (std::uint64_t row = 0, i = 0; row < rows.count; ++row) {
      for (const Allowed& allowed : table.subspan(rows.distinct_of(row) * rows.cols, rows.cols)) {
        highest = std::max(
            highest, rank_of(allowed, value_of<double>(type, bits_at(region.data, type, i)), i));
        ++i;
      }
    }
    return highest;
  }

  void copy(void* to, const void* from, std::uint64_t size_bytes) override {
    std::memcpy(to, from, size_bytes);
  }

  void run(const Work& work) override { call_kernel(work); }

  Timings time(const Work& launch, const Schedule& schedule) override {
    Timings timings;
    while (timings.samples_us.size() < schedule.samples) {
      schedule.before_sample();
      if (schedule.cache == Cache::cold) evict();
      if (schedule.cache == Cache::hot) run(launch);
      const auto start = std::chrono::steady_clock::now();
      for (std::uint64_t count = 0; count < schedule.launches_per_sample; ++count) run(launch);
      const std::chrono::duration<double, std::micro> took =
          std::chrono::steady_clock::now() - start;
      timings.samples_us.push_back(took.count() /
                                   static_cast<double>(schedule.launches_per_sample));
    }
    return timings;
  }

  // Filling and checking the buffers keeps the core busy right up to each timing.
  void warm_up() override {}
  std::vector<std::string> throttle_reasons() override { return {}; }
  RoundConditions conditions() override { return {}; }

 private:
  void evict() {
#if defined(__x86_64__)
    // For a small case, flushing its own lines is far quicker than reading over the whole cache.
    if (used_bytes_ <= cache_bytes_ / 16) {
      for (std::uint64_t at = 0; at < used_bytes_; at += cache_line_bytes)
        _mm_clflush(memory_.get() + at);
      _mm_mfence();
      return;
    }
#endif
    if (eviction_.empty()) eviction_.assign(2 * cache_bytes_, 1);
    const volatile char* const bytes = eviction_.data();
    for (std::uint64_t at = 0; at < eviction_.size(); at += cache_line_bytes) {
      [[maybe_unused]] const char read = bytes[at];
    }
  }

  std::uint64_t most_placements_;
  std::uint64_t cache_bytes_ = last_level_cache_bytes();
  std::unique_ptr<std::byte, Free> memory_;
  std::uint64_t capacity_bytes_ = 0;
  std::uint64_t used_bytes_ = 0;
  std::vector<char> eviction_;
};

}  // namespace

std::unique_ptr<Device> open_cpu_device(std::uint64_t most_placements) {
  return std::make_unique<CpuDevice>(most_placements);
}

}  // namespace warpgauge
