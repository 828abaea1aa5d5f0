// `try` for kernels that name their operation: Python functions, and launchers. Nothing is guessed.
#pragma once

#include "run/testbed.hpp"

namespace warpgauge {

struct TriedFunctions {
  std::vector<CatalogEntry> kernels;  // the user's
  Report report;                      // with the peers

  // Of one kernel, or of one of its peers.
  [[nodiscard]] std::vector<const CaseResult*> cases_of(const Variant& variant) const;
  [[nodiscard]] ExitCode exit_code() const;
};

// `kernel` is the name of the only one to try, if there is one. Throws Error.
TriedFunctions try_functions(const Worker& worker, GivenOptions given,
                             const std::optional<std::string>& kernel);

std::string answer_text(const TriedFunctions& tried);

}  // namespace warpgauge
