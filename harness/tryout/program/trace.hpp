// The CUDA calls of a user's program, as tryout/assets/tracer.cpp records them.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace warpgauge {

struct TracedValue {
  std::uint64_t bits = 0;
  bool is_readable = false;  // as an address, by the host
  bool is_shared = false;    // and by the GPU too
};

struct TracedCall {
  // "cudaMalloc"; "launch"; "untraced" for some other call that failed; or "SIGSEGV", whose
  // argument is the address.
  std::string name;
  std::string kernel;      // a launch's symbol
  std::string error;       // "cudaErrorInvalidValue"; empty if there was none
  std::string error_text;  // CUDA's own words
  std::string frames;      // the return addresses, with commas between them
  std::uint64_t made = 0;  // the address that it gave back
  // A launch has the three extents of its grid and of its block, its shared memory, and then the
  // kernel's own.
  std::vector<TracedValue> arguments;
};

inline constexpr std::size_t first_kernel_argument = 7;

// A line that is cut off is left out.
std::vector<TracedCall> parse_trace(const std::string& text);

// What the calls so far have made of an address.
class AddressSpace {
 public:
  enum class Kind : std::uint8_t { null, device, shared_with_host, freed, host, unknown };

  struct Place {
    Kind kind = Kind::unknown;
    std::uint64_t room_bytes = 0;  // up to the end of its allocation
    bool is_start = false;
    bool was_filled = true;

    [[nodiscard]] bool is_on_gpu() const {
      return kind == Kind::device || kind == Kind::shared_with_host;
    }
  };

  void follow(const TracedCall& call);
  void note_filled(std::uint64_t address);
  [[nodiscard]] Place place_of(const TracedValue& address) const;

 private:
  struct Allocation {
    std::uint64_t start = 0;
    std::uint64_t size_bytes = 0;
    Kind kind = Kind::device;
    bool was_filled = true;
  };

  [[nodiscard]] std::optional<std::size_t> holder_of(std::uint64_t address) const;

  std::vector<Allocation> allocations_;
};

}  // namespace warpgauge
