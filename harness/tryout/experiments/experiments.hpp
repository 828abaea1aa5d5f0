// Launches one plain kernel in several ways, to find those that it is written for.
#pragma once

#include "run/edge_cases/checks.hpp"
#include "tryout/experiments/launch_style.hpp"

namespace warpgauge {

using Sizes = std::vector<std::uint64_t>;

inline constexpr std::uint64_t largest_trial_size = 1U << 20U;

inline bool passed(const CaseResult& result) { return result.status == Status::ok; }

// The arguments must outlive it.
class Experiments {
 public:
  Experiments(const CheckRunner& runner, const DeviceLimits& limits, const FoundKernel& kernel,
              const Binding& binding);

  [[nodiscard]] bool was_given(const char* option) const;
  // The likeliest first, and then from the largest down, since one warp hides races.
  [[nodiscard]] const Sizes& blocks() const { return blocks_; }
  [[nodiscard]] CaseId easy_case(const LaunchStyle& style) const;

  // All in one worker, and none twice.
  std::vector<CaseResult> results_of(const std::vector<CaseId>& cases);
  // Those that are right at their easy size.
  std::vector<LaunchStyle> working(const std::vector<LaunchStyle>& styles);
  std::optional<LaunchStyle> find_style();

  // Some case must have passed.
  void add_cases_to_time(const LaunchStyle& style, std::vector<CaseId>& cases) const;

 private:
  [[nodiscard]] Sizes blocks_to_try(const DeviceLimits& limits) const;
  [[nodiscard]] bool is_too_slow(std::uint64_t size) const;

  const CheckRunner& runner_;
  const RunOptions& options_ = runner_.options;
  const FoundKernel& kernel_;
  const Binding& binding_;
  Sizes blocks_;
  std::map<std::string, CaseResult> known_;
};

}  // namespace warpgauge
