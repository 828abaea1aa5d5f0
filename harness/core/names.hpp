// The spelling of each enumeration, as users type it and reports store it.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "warpgauge/types.hpp"

namespace warpgauge {

enum class Cache : std::uint8_t { cold, hot };

// Only `ok` carries a time.
enum class Status : std::uint8_t {
  ok,
  unsupported,
  out_of_memory,
  launch_error,
  wrong_result,
  crashed,
  timeout,
  not_run,
};

// The statuses that make a run exit 3.
constexpr bool is_failure(Status status) {
  return status == Status::launch_error || status == Status::wrong_result ||
         status == Status::crashed || status == Status::timeout;
}

// An enumeration gets `name_of`, `from_name` and a JSON form by overloading `names`, with one
// spelling for each enumerator, in order.
constexpr auto names(Type /*tag*/) {
  return std::to_array<std::string_view>({"i32", "f32", "f64", "f16", "bf16", "i64"});
}
constexpr auto names(Backend /*tag*/) { return std::to_array<std::string_view>({"cuda", "cpu"}); }
constexpr auto names(Cache /*tag*/) { return std::to_array<std::string_view>({"cold", "hot"}); }
constexpr auto names(Status /*tag*/) {
  return std::to_array<std::string_view>({"ok", "unsupported", "out_of_memory", "launch_error",
                                          "wrong_result", "crashed", "timeout", "not_run"});
}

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
