#include "analyze/side.hpp"

#include <algorithm>
#include <iterator>
#include <unordered_set>

#include "report/figures.hpp"

namespace warpgauge {
namespace {

int precedence(Status status) {
  if (is_failure(status)) return 3;
  if (status == Status::ok) return 2;
  return status == Status::not_run ? 0 : 1;
}

// From a zeptosecond to thirty thousand years, which keeps every ratio finite.
bool can_be_real(double time_us) { return time_us > 1e-15 && time_us < 1e18; }

bool has_real_times(const CaseResult& result) {
  return !result.rounds.empty() &&
         std::ranges::all_of(result.rounds, [](const RoundSamples& round) {
           return !round.samples_us.empty() && std::ranges::all_of(round.samples_us, can_be_real);
         });
}

bool hashes_differ(const CaseResult& first, const CaseResult& second) {
  return first.accuracy && second.accuracy &&
         first.accuracy->result_hash != second.accuracy->result_hash;
}

}  // namespace

std::vector<double> condition_values(const Side& side,
                                     std::optional<double> RoundConditions::*condition) {
  std::vector<double> values;
  for (const Report* report : side.reports) {
    std::ranges::copy_if(condition_values(*report, condition), std::back_inserter(values),
                         can_be_real);
  }
  return values;
}

PooledSide::PooledSide(const Side& side) {
  std::unordered_set<std::size_t> unreal;
  for (const Report* report : side.reports) {
    for (const CaseResult& result : report->cases) {
      const auto [entry, fresh] = positions_.try_emplace(result.name, cases_.size());
      if (fresh) cases_.push_back({&result, report});
      PooledCase& pooled = cases_[entry->second];
      pooled.same_bits &= !hashes_differ(result, *pooled.result);
      if (precedence(result.status) > precedence(pooled.result->status)) {
        pooled.result = &result;
        pooled.report = report;
      }
      if (result.status != Status::ok) continue;
      if (!has_real_times(result)) {
        unreal.insert(entry->second);
        continue;
      }
      const std::vector<double> medians = round_medians_us(result);
      pooled.process_us.insert(pooled.process_us.end(), medians.begin(), medians.end());
    }
  }
  for (std::size_t position = 0; position < cases_.size(); ++position) {
    PooledCase& pooled = cases_[position];
    if (unreal.contains(position) || pooled.result->status != Status::ok) pooled.process_us.clear();
  }
}

const PooledCase* PooledSide::find(std::string_view name) const {
  const auto found = positions_.find(name);
  return found == positions_.end() ? nullptr : &cases_[found->second];
}

}  // namespace warpgauge
