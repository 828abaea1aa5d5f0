// `--edge-cases` and `--sanitize`: what kernels go through, in workers of their own, before any is
// timed.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "run/session.hpp"

namespace warpgauge {

// A result for each of the report's cases whose kernel fails what the options ask for. Throws Error
// if that cannot be found out. After an interrupt, it has what the edge cases found so far.
std::vector<CaseResult> failures_in_checks(const Testbed& testbed, const Report& report);

// Prints the command that runs each crashed or wrong case of a GPU under the sanitizer.
void suggest_sanitizer(const Worker& worker, const RunOptions& options, const Report& report);

// The rest is for this folder, and for `try`. A kernel is a case without its size and its cache
// state.
struct CheckRunner : Testbed {
  bool keeps_findings = false;  // an interrupt ends a run early, and throws nothing

  [[nodiscard]] std::vector<CaseResult> run(EdgeCase edge_case, const std::vector<CaseId>& cases,
                                            const std::vector<std::string>& launcher = {}) const;
};

using Kernels = std::map<std::string, std::vector<CaseId>>;  // their cases, by `kernel_key`
using Faults = std::multimap<std::string, CaseResult>;       // by `kernel_key`

std::string kernel_key(CaseId id);
void try_edge_cases(const CheckRunner& runner, const Kernels& kernels, Faults& faults);
void try_sanitizer(const CheckRunner& runner, const Kernels& kernels, Faults& faults);
// Throws InputError if there is none.
std::filesystem::path find_sanitizer();

// As under WSL2 by default, where it cannot attach. That is no fault of a kernel.
class SanitizerUnusable : public Error {
 public:
  explicit SanitizerUnusable(const std::string& message) : Error(ExitCode::no_verdict, message) {}
};

// Runs a program behind this launcher, and says whether it came to its end.
using SanitizedRun = std::function<bool(const std::vector<std::string>& launcher)>;

// What a tool of the sanitizer finds there, or in one case, each on one line. These throw
// SanitizerUnusable.
std::vector<std::string> sanitize(const std::string& tool, const SanitizedRun& run);
std::vector<std::string> sanitize_case(const CheckRunner& runner, const std::string& tool,
                                       const CaseId& id);

}  // namespace warpgauge
