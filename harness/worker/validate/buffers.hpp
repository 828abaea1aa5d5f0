// The buffers of one case, whatever its operation.
//
// Where a buffer lies decides which slices of L2 serve it, and each process gets other pages. So
// the buffers are there in several copies, and the samples move from one placement to the next.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "worker/validate/placement.hpp"

namespace warpgauge {

struct BufferSpec {
  std::string name;      // as a message calls it
  const char* key = "";  // as a kernel asks for it
  general::Role role = general::Role::input;
  Type type = Type::f32;
  std::uint64_t count = 0;
  // An output of one value. Each launch writes to a slot of its own, so that all can be checked.
  bool is_total = false;
  bool is_overwritten = false;             // an input that the kernel may use as working memory
  std::optional<std::size_t> starts_as{};  // an output that first holds a copy of this input
};

// What one input holds.
struct InputData {
  FillPattern pattern;
  std::function<std::uint64_t(std::uint64_t i)>
      bits{};  // if set, the CPU makes it with this instead
};

// How many elements each input, and each output, starts past an aligned address.
struct Offsets {
  std::array<std::uint64_t, max_inputs> inputs{};
  std::uint64_t output = 0;
};

inline constexpr Offsets unaligned_offsets{.inputs = {1, 1, 3, 1}, .output = 1};

struct BufferLayout {
  Offsets offsets;
  std::uint64_t most_placements = 1;
  bool apart = false;  // as for `place_buffers`
  bool hot = false;    // a sample begins with a launch that warms the cache
};

class CaseBuffers {
 public:
  // Poisons the guard bands and the scratch. Throws DeviceFault when memory is short.
  CaseBuffers(Device& device, std::vector<BufferSpec> specs, const Call& blank,
              const BufferLayout& layout = {});

  // One for each buffer that is read. With `everywhere`, samples can then move between placements.
  void load(const std::vector<InputData>& inputs, bool everywhere = false);
  // Poisons the outputs, or zeroes them; restores what a launch overwrites; and forgets the
  // launches so far.
  void reset(bool zeros = false);
  // Leaves the outputs as they are, except for poison at these places.
  void spoil(const Places& places);
  // Readies the next placement, or else this one again. The totals of earlier launches stay.
  void start_sample(bool moves = true);

  // The arguments for one more launch.
  Call next_call();
  // Copies the results that launches have returned into their outputs, if `keeps`. Then poisons
  // them, so that none can pass again, whether as a cached result or as memory that is used again.
  void take(std::vector<Returned> results, bool keeps = true) const;
  // Calls `use` once for each copy of the scratch, the first last.
  void for_each_scratch(const std::function<void(const Call&)>& use);

  [[nodiscard]] std::uint64_t scratch_copies() const { return buffers_.back().body.copies; }
  // Whether a launch overwrites what it reads, so that a sample can have only one.
  [[nodiscard]] bool is_in_place() const { return !restored_.empty(); }
  // The most commands that `start_sample` queues.
  [[nodiscard]] std::uint64_t steps_before_a_sample() const;

  // The copy that is in use. An output's content is its poison.
  [[nodiscard]] BufferRegion body(std::size_t index) const;
  // The bits that each launch has left in a total.
  [[nodiscard]] std::vector<std::uint64_t> totals(std::size_t index) const;
  [[nodiscard]] std::vector<std::byte> read(std::size_t index) const;
  [[nodiscard]] std::uint64_t hash_of_outputs() const;
  // The same for each row of a row operation.
  [[nodiscard]] std::vector<std::uint64_t> hashes_of_rows(std::uint64_t rows) const;
  [[nodiscard]] std::uint64_t hash_of_scratch() const;
  // What was written that should not have been, if anything.
  [[nodiscard]] std::optional<std::string> find_damage() const;

 private:
  // A buffer that is copied afresh for each launch, by places in `buffers_`. A launch that warms
  // the cache overwrites the spare instead.
  struct Restored {
    std::size_t own;
    std::size_t source;
    std::size_t spare;
  };
  // Where an input is kept as it was loaded.
  struct KeptInput {
    std::size_t index;
    std::optional<std::uint64_t> hash;  // unless its pattern tells what it holds
  };

  void upload(const InputData& input, const BufferRegion& to) const;
  void ready_outputs(bool with_totals, bool zeros);
  void restore() const;
  [[nodiscard]] Call call_with(std::uint64_t launch, bool on_spares);
  [[nodiscard]] BufferRegion loaded(BufferRegion region) const;
  [[nodiscard]] std::optional<std::string> find_damage_between_slots(std::size_t index) const;

  Device& device_;
  std::vector<BufferSpec> specs_;
  Call blank_;
  bool hot_;
  std::vector<GuardedBuffer> buffers_;  // one for each spec; then sources and spares; the scratch
  std::vector<Restored> restored_;
  std::vector<KeptInput> inputs_;
  std::vector<general::BufferView> views_;  // of the latest call
  std::uint64_t placement_ = 0;
  std::uint64_t launches_ = 0;
  bool everywhere_ = false;
  bool warms_ = false;  // the next launch does
};

}  // namespace warpgauge
