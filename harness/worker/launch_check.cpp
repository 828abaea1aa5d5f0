#include "worker/launch_check.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/mapped.hpp"
#include "base/text.hpp"

namespace warpgauge {
namespace {

std::string refusal_of(LaunchVerdict verdict) {
  // A block of one dimension with too many threads is too long as well, which is no news.
  if (std::ranges::count(verdict.violations, "threads_per_block", &Violation::rule) > 0) {
    std::erase_if(verdict.violations,
                  [](const Violation& broken) { return broken.rule == "block_x"; });
  }
  std::vector<std::string> sentences = mapped(verdict.violations, &Violation::message);
  for (const Violation& violation : verdict.violations) {
    if (std::ranges::find(sentences, violation.remedy) == sentences.end()) {
      sentences.push_back(violation.remedy);
    }
  }
  return join(sentences, " ");
}

}  // namespace

LaunchCheck check_passes(const DeviceLimits& limits, const std::vector<Pass>& passes,
                         const std::function<LoadedPass(const Pass&)>& load) {
  LaunchCheck check;
  for (std::size_t index = 0; index < passes.size(); ++index) {
    const Pass& pass = passes[index];
    const auto [launch, code] = load(pass);
    const LaunchVerdict verdict = judge_launch(limits, launch);
    if (check.refusal.empty() && !verdict.violations.empty()) {
      if (index > 0) check.refusal = fmt::format("Pass {} of {}: ", index + 1, passes.size());
      check.refusal += refusal_of(verdict);
    }
    if (index > 0 && passes[index - 1].function == pass.function) {
      ++check.passes.back().launches;
      continue;
    }
    check.passes.push_back({.grid = pass.grid,
                            .block = pass.block,
                            .registers = launch.registers,
                            .shared_bytes = launch.static_shared_bytes + pass.shared_bytes,
                            .code = code});
    if (verdict.occupancy) check.passes.back().occupancy = verdict.occupancy->fraction;
  }
  return check;
}

}  // namespace warpgauge
