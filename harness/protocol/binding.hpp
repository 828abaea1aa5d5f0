// How a worker calls a plain kernel that `warpgauge try` has compiled.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/names.hpp"

namespace warpgauge {

// Names the file that holds the Bindings.
inline constexpr const char* bindings_variable = "WARPGAUGE_BINDINGS";

// What a library of launchers exports: a function that returns its `registered_kernels()`.
inline constexpr const char* launchers_symbol = "warpgauge_launchers";

enum class Passed : std::uint8_t {
  input,
  input_copy,       // which the kernel may overwrite
  input_in_output,  // for an operation in place
  output,
  scratch,
  count,
  count_in_memory,
};
constexpr auto names(Passed /*tag*/) {
  return std::to_array<std::string_view>(
      {"input", "input_copy", "input_in_output", "output", "scratch", "count", "count_in_memory"});
}

constexpr bool is_input(Passed passed) { return passed <= Passed::input_in_output; }

// What a kernel leaves behind. All but the first are then added up into the output.
enum class Leaves : std::uint8_t { output, block_sums, terms, first_element };
constexpr auto names(Leaves /*tag*/) {
  return std::to_array<std::string_view>({"output", "block_sums", "terms", "first_element"});
}

// A launch by the file's own `main`.
struct OwnLaunch {
  std::uint64_t size = 0;
  std::uint64_t grid = 0;
  std::uint64_t block = 0;
  std::uint64_t shared_bytes = 0;
  std::uint64_t room = 0;  // the elements that its smallest vector has
};

// In its cases, `items` counts the elements that a thread takes.
struct Binding {
  std::string symbol;
  std::string operation;
  std::string variant;
  Type type = Type::f32;
  std::vector<Passed> arguments;  // the inputs are in the operation's order
  std::uint64_t result_argument = 0;
  Type result_type = Type::f32;
  Leaves leaves = Leaves::output;
  bool accumulates = false;  // so the result must hold zeros before each launch
  bool has_dynamic_shared = false;
  bool is_cooperative = false;
  std::uint64_t largest_count = UINT64_MAX;
  std::optional<OwnLaunch> own_launch;
};

struct Bindings {
  std::string module;  // a file of compiled code
  std::vector<Binding> kernels;
  std::string launchers{};  // a shared library that registers some, or empty
};

std::string bindings_to_text(const Bindings& bindings);
Bindings bindings_from_text(const std::string& text);

}  // namespace warpgauge
