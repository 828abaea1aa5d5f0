// What a plain kernel is meant to compute, and what each of its parameters is for.
#pragma once

#include <map>

#include "protocol/binding.hpp"
#include "tryout/source/found_kernel.hpp"

namespace warpgauge {

// What --op can name.
inline const std::vector<std::string> plain_operations{"add", "sum", "dot", "dot3"};

// What may have been misunderstood.
enum class Doubt : std::uint8_t {
  count,
  parameters,
  name,
  result,
  single_step,
  dimensions,
  shared_work
};

struct Guess {
  std::optional<Binding> binding;
  // Why there is no binding; or why a kernel that is never right may just be misunderstood.
  std::map<Doubt, std::string> doubts;
  std::vector<std::string> assumptions;
  // Faults that the code suggests. They explain a wrong result, and prove none.
  std::vector<std::string> suspicions;
  // Each thread loads the one place and stores its own value there, whatever that means.
  bool loses_updates = false;
  std::optional<OwnLaunch> last_pass{};  // the program's last launch, if its count is smaller

  // Empty if the guess is sure.
  [[nodiscard]] std::string doubt() const { return doubts.empty() ? "" : doubts.begin()->second; }
};

// `operation` is the user's word for it, or empty.
Guess guess_binding(const FoundKernel& kernel, const std::string& operation);

// Whether its name holds a word such as "add" or "reduce".
bool is_named_for_an_operation(const FoundKernel& kernel);

}  // namespace warpgauge
