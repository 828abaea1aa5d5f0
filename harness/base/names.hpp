// The spelling of each enumeration, as users type it and reports store it.
#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "warpgauge/types.hpp"

namespace warpgauge {

// An enumeration gets `name_of`, `from_name` and a JSON form by overloading `names`, with one
// spelling for each enumerator, in order.
constexpr auto names(Type /*tag*/) {
  std::array<std::string_view, type_count> all;
  for (std::size_t at = 0; at < type_count; ++at) all[at] = traits_of(static_cast<Type>(at)).name;
  return all;
}
constexpr auto names(Backend /*tag*/) { return std::to_array<std::string_view>({"cuda", "cpu"}); }

template <typename Enum>
constexpr std::string_view name_of(Enum value) {
  return names(Enum{}).at(static_cast<std::size_t>(value));
}

template <typename Enum>
constexpr std::optional<Enum> from_name(std::string_view name) {
  constexpr auto spellings = names(Enum{});
  for (std::size_t index = 0; index < spellings.size(); ++index) {
    if (spellings.at(index) == name) return static_cast<Enum>(index);
  }
  return std::nullopt;
}

template <typename Enum>
std::vector<std::string> all_names() {
  constexpr auto spellings = names(Enum{});
  return {spellings.begin(), spellings.end()};
}

}  // namespace warpgauge
