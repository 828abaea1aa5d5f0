#include "tryout/experiments/launch_style.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <numeric>
#include <ranges>

#include "base/input/pattern.hpp"
#include "base/text.hpp"

namespace warpgauge {

std::uint64_t LaunchStyle::easy_size() const {
  if (kind == Kind::fixed_size) return fixed_size;
  return kind == Kind::one_tile ? block * items : block * std::lcm<std::uint64_t>(64, 2 * items);
}

CaseId LaunchStyle::case_at(const Binding& binding, std::uint64_t size) const {
  return {binding.operation,
          binding.variant,
          binding.type,
          size,
          block,
          has_many_blocks ? automatic : 1,
          items > 1 && has_many_blocks ? items : automatic};
}

std::string LaunchStyle::description() const {
  const std::string each = count_of(items, "element");
  switch (kind) {
    case Kind::spread:
      return fmt::format("The grid has a thread for every {}.", items == 1 ? "element" : each);
    case Kind::one_block:
      return "It is launched as one block, which loops over the elements.";
    case Kind::one_tile:
      return fmt::format("It is launched as one block, with {} for each thread and no more.", each);
    case Kind::fixed_size:
      return fmt::format("The code fixes the size at {}.", fixed_size);
  }
  std::abort();
}

bool has_count(const Binding& binding) {
  return std::ranges::any_of(binding.arguments, [](Passed each) { return each >= Passed::count; });
}

std::vector<std::vector<LaunchStyle>> styles_for(const FoundKernel& kernel, const Binding& binding,
                                                 std::uint64_t block,
                                                 const std::vector<std::uint64_t>& items,
                                                 const std::vector<std::uint64_t>& stated_sizes) {
  using enum LaunchStyle::Kind;
  const Behaviour& code = kernel.behaviour;
  std::vector<LaunchStyle> fixed;
  std::vector<LaunchStyle> many;
  std::vector<LaunchStyle> single;
  if (has_count(binding)) {
    single.push_back({one_block, block, 1, 0, false});
  } else {
    for (const std::uint64_t limit : code.limits | std::views::reverse | std::views::take(2)) {
      if (limit <= 1U << 28U) fixed.push_back({fixed_size, block, 1, limit, code.uses_block});
    }
  }
  for (const std::uint64_t each : items) {
    if (code.uses_block) many.push_back({spread, block, each});
    if (each <= 4 || items.size() == 1) single.push_back({one_tile, block, each, 0, false});
  }
  std::vector<LaunchStyle> stated;
  for (const std::uint64_t size : stated_sizes) {
    if (!has_count(binding)) stated.push_back({fixed_size, block, 1, size, code.uses_block});
  }
  return {fixed, many, single, stated};
}

std::uint64_t shared_room(const FoundKernel& kernel, const Binding& binding) {
  const std::uint64_t room =
      kernel.static_shared_bytes / std::max<std::size_t>(4, size_bytes(binding.type));
  return room >= 64 && !binding.has_dynamic_shared ? room : 0;
}

std::uint64_t likeliest_block(const FoundKernel& kernel, const Binding& binding) {
  if (binding.own_launch) return binding.own_launch->block;
  if (!kernel.behaviour.uses_thread) return 1;
  for (const Match& number : matches(R"([< ](32|64|128|256|512|1024)\w*[,>])", kernel.name))
    return std::stoull(number[1]);
  if (kernel.entry.launch_bound != 0) return kernel.entry.launch_bound;
  const std::uint64_t room = shared_room(kernel, binding);
  return room == 0 ? 256 : std::min<std::uint64_t>(1024, std::bit_floor(room));
}

}  // namespace warpgauge
