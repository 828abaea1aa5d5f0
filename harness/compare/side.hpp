// One side of a comparison: reports whose rounds pool as independent processes.
#pragma once

#include <list>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "report/report.hpp"

namespace warpgauge {

// The reports must outlive it, and whatever is pooled from it.
struct Side {
  std::string label;
  std::vector<const Report*> reports;
};

// A GPU is known by its UUID, or else by its host and its name.
using GpuKey = std::pair<std::string, std::string>;
GpuKey gpu_key(const std::string& host, const std::string& uuid, const std::string& name);
std::map<GpuKey, Side> by_gpu(const Side& side);

// The values of one condition in every process that records it.
std::vector<double> condition_values(const Side& side,
                                     std::optional<double> RoundConditions::*condition);

struct PooledCase {
  // The result that speaks for the case: a failure in any report, or else one that ran.
  const CaseResult* result = nullptr;
  const Report* report = nullptr;  // that holds `result`
  std::vector<double> process_us;  // each process's median; empty if a time cannot be real
  std::vector<double> host_us{};   // each process's time to queue a launch, where that is known
  bool same_bits = true;           // every report that ran it has the same result hash
};

class PooledSide {
 public:
  explicit PooledSide(const Side& side);
  PooledSide(PooledSide&&) = default;

  [[nodiscard]] const std::vector<PooledCase>& cases() const { return cases_; }
  [[nodiscard]] const PooledCase* find(std::string_view name) const;
  // What the steps of its coarsest timer can add to a difference of two times.
  [[nodiscard]] double rounding_us() const { return rounding_us_; }

 private:
  double rounding_us_ = 0;
  std::vector<PooledCase> cases_;  // in order of appearance
  std::list<CaseResult> broken_;   // whose reports disagree on the bits
  std::unordered_map<std::string_view, std::size_t> positions_;
};

}  // namespace warpgauge
