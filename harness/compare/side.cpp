#include "compare/side.hpp"

#include <algorithm>
#include <iterator>
#include <tuple>
#include <unordered_set>

#include "report/figures.hpp"

namespace warpgauge {
namespace {

int precedence(Status status) {
  if (is_failure(status)) return 3;
  if (status == Status::ok) return 2;
  return status == Status::not_run ? 0 : 1;
}

bool hashes_differ(const CaseResult& first, const CaseResult& second) {
  return first.accuracy && second.accuracy &&
         first.accuracy->result_hash != second.accuracy->result_hash;
}

// Two runs of one build, on one input, which should have given the same bits.
bool breaks_promise(const PooledCase& pooled, const CaseResult& result, const Report& report) {
  const auto setup = [](const Report& of) {
    return std::tie(of.seed, of.software.worker_hash, of.software.driver, of.software.code,
                    of.device.name, of.device.multiprocessors);
  };
  return hashes_differ(result, *pooled.result) && result.accuracy->deterministic &&
         pooled.result->accuracy->deterministic && !report.software.worker_hash.empty() &&
         setup(report) == setup(*pooled.report);
}

}  // namespace

GpuKey gpu_key(const std::string& host, const std::string& uuid, const std::string& name) {
  return uuid.empty() ? GpuKey{host, name} : GpuKey{"", uuid};
}

std::map<GpuKey, Side> by_gpu(const Side& side) {
  std::map<GpuKey, Side> gpus;
  for (const Report* report : side.reports)
    gpus[gpu_key(report->host, report->device.uuid, report->device.name)].reports.push_back(report);
  return gpus;
}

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
    const RunFigures run = run_figures(*report);
    rounding_us_ = std::max(rounding_us_, run.grid.rounding_us());
    for (const CaseResult& result : report->cases) {
      const auto [entry, fresh] = positions_.try_emplace(result.name, cases_.size());
      if (fresh) cases_.push_back({&result, report});
      PooledCase& pooled = cases_[entry->second];
      pooled.same_bits &= !hashes_differ(result, *pooled.result);
      if (breaks_promise(pooled, result, *report)) {
        pooled.result = &broken_.emplace_back(identified({.name = result.name,
                                                          .status = Status::wrong_result,
                                                          .reason = broken_promise("run")}));
      }
      if (precedence(result.status) > precedence(pooled.result->status)) {
        pooled.result = &result;
        pooled.report = report;
      }
      if (result.status != Status::ok) continue;
      const std::vector<double> times_us = observations_us(result, report->device, run);
      if (times_us.empty()) unreal.insert(entry->second);
      pooled.process_us.insert(pooled.process_us.end(), times_us.begin(), times_us.end());
      std::ranges::copy(host_times_us(result), std::back_inserter(pooled.host_us));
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
