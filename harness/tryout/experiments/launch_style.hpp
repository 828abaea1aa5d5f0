// The ways in which plain kernels are launched.
#pragma once

#include "plan/case_id.hpp"
#include "protocol/binding.hpp"
#include "tryout/source/found_kernel.hpp"

namespace warpgauge {

struct LaunchStyle {
  enum class Kind : std::uint8_t {
    spread,      // as many blocks as the size needs
    one_block,   // which loops over any size
    one_tile,    // one block, whose threads take all that there is
    fixed_size,  // the code has a constant in place of a count
  };
  Kind kind = Kind::spread;
  std::uint64_t block = 0;
  std::uint64_t items = 1;  // elements a thread
  std::uint64_t fixed_size = 0;
  bool has_many_blocks = true;

  // One that nothing is left over from.
  [[nodiscard]] std::uint64_t easy_size() const;
  [[nodiscard]] bool takes_any_size() const { return kind <= Kind::one_block; }
  [[nodiscard]] CaseId case_at(const Binding& binding, std::uint64_t size) const;
  [[nodiscard]] std::string description() const;
};

// Those that are worth trying with this block, in groups, the likeliest first. Within a group, one
// that works is better than any after it.
std::vector<std::vector<LaunchStyle>> styles_for(const FoundKernel& kernel, const Binding& binding,
                                                 std::uint64_t block,
                                                 const std::vector<std::uint64_t>& items,
                                                 const std::vector<std::uint64_t>& stated_sizes);

bool has_count(const Binding& binding);

// The threads that its fixed shared memory has room for; 0 if that says nothing.
std::uint64_t shared_room(const FoundKernel& kernel, const Binding& binding);

// The block that the program uses, or that the code seems written for.
std::uint64_t likeliest_block(const FoundKernel& kernel, const Binding& binding);

}  // namespace warpgauge
