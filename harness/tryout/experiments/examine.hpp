// Judges whether a plain kernel is right.
#pragma once

#include "run/edge_cases/checks.hpp"
#include "tryout/answer.hpp"

namespace warpgauge {

struct Examined {
  std::vector<CaseId> to_time;  // of a kernel that is right
  // With this block it claims every size, so a failure is its fault. Another may have passed by
  // luck.
  std::optional<std::uint64_t> proven_block;
  std::vector<std::uint64_t> blocks;              // that it has passed with
  bool limits_block = false;                      // by its code, or by failing with some
  std::vector<std::string> causes_at_own_launch;  // should that fail when it is timed
  std::optional<CaseResult> proof;                // of one that is wrong
};

// Fills in the answer, which has a binding. A failure counts against the kernel only if its launch
// is the program's own; or, where no program shows a launch that works, if it has been seen to work
// at another size, or nothing works and the guess has no doubt.
Examined examine(const CheckRunner& runner, const DeviceLimits& limits, KernelAnswer& answer);

// "Got 3, expected 4." and so on, for a case that failed after all.
void condemn(const CheckRunner& runner, const CaseResult& failed, KernelAnswer& answer);

}  // namespace warpgauge
