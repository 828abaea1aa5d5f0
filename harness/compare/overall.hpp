// From the cases' verdicts to the one exit code. A pass has to be earned.
#pragma once

#include <span>

#include "compare/comparison.hpp"
#include "compare/side.hpp"

namespace warpgauge {

// Adds the obstacle if a run of the side, "base" or "new", stopped early.
void require_finished(Comparison& comparison, const Side& side, std::string_view side_name);

// Unchanged runs have lone suspects, but not many of them, nor a whole kernel. This is empty for
// such cases, and otherwise a clause: "sum/tuned looks about 20% slower".
std::string what_looks_slower(const std::vector<CaseComparison>& cases);

// Adds the obstacles that the cases show, and sets the verdict and the exit code.
void decide_overall(Comparison& comparison);

// For ranking: what fails comes before what passes, and broken before slower before no verdict.
int urgency(Verdict verdict, ExitCode code);

// What stands for several comparisons together; there must be at least one.
Verdict overall_verdict(std::span<const Comparison> comparisons);
ExitCode overall_exit_code(std::span<const Comparison> comparisons);

}  // namespace warpgauge
