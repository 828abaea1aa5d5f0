// What is usual among the GPUs of one model, and how one of them departs from it.
#pragma once

#include <map>

#include "health/health.hpp"

namespace warpgauge {

// One GPU's reports.
struct Gpu {
  explicit Gpu(const Side& own);

  const Report* latest;
  PooledSide pooled;
  std::optional<double> copy_gb_per_s;
};

class Peers {
 public:
  // The GPUs must outlive it. There is at least one.
  explicit Peers(std::span<const Gpu> gpus);

  // Over that of the faster quarter, since half of a fleet can be slow. The cases that count are
  // those that the memory sets the time of, and the copy.
  [[nodiscard]] std::optional<double> speed_of(const Gpu& gpu) const;

  // Against the median GPU, in each case that two or more have a time for. Only the usual build
  // counts, since another has other kernels. `rate` is for one case.
  [[nodiscard]] std::vector<CaseComparison> judge_cases(const Gpu& gpu,
                                                        const CompareOptions& options,
                                                        double rate) const;

  // One for each setting that is not the usual one.
  [[nodiscard]] std::vector<HealthCheck> odd_settings(const Gpu& gpu) const;

 private:
  Timer timer_;
  std::string build_;
  std::unordered_map<std::string_view, double> fast_us_;
  std::unordered_map<std::string_view, Baseline> usual_;
  std::optional<double> copy_gb_per_s_;
  std::vector<std::optional<double>> amounts_;  // one for each that is compared
  std::vector<std::string> modes_;
};

// Whether the memory sets its time, so that neither the host nor the driver has much part in it.
bool is_large(const PooledCase& pooled);

}  // namespace warpgauge
