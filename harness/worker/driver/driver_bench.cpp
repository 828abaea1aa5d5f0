#include "worker/driver/driver_bench.hpp"

#include <sched.h>

#include <chrono>

#include "base/mapped.hpp"
#include "stats/statistics.hpp"

namespace warpgauge {
namespace {

// Moves this thread over the processors that it may use, and frees it again at the end.
class AffinitySweep {
 public:
  AffinitySweep() {
    ::sched_getaffinity(0, sizeof allowed_, &allowed_);
    for (int processor = 0; processor < CPU_SETSIZE; ++processor) {
      if (CPU_ISSET(processor, &allowed_)) processors_.push_back(processor);
    }
  }
  AffinitySweep(const AffinitySweep&) = delete;
  AffinitySweep& operator=(const AffinitySweep&) = delete;
  ~AffinitySweep() { ::sched_setaffinity(0, sizeof allowed_, &allowed_); }

  void go_to(std::size_t stop) const {
    if (processors_.empty()) return;
    cpu_set_t one{};
    CPU_SET(processors_[stop % processors_.size()], &one);
    ::sched_setaffinity(0, sizeof one, &one);
  }

 private:
  cpu_set_t allowed_{};
  std::vector<int> processors_;
};

}  // namespace

// A processor whose sibling thread is busy makes a call up to 1.8 times as slow, and on a shared
// host nine in ten can be. So each in turn takes a few samples, and the quickest few are kept.
std::vector<double> sample_cost(const CostWork& work, double sample_ms) {
  using Clock = std::chrono::steady_clock;
  const auto sample_us = [&] {
    work.prepare();
    const Clock::time_point start = Clock::now();
    for (std::uint64_t count = 0; count < work.calls; ++count) work.call();
    const std::chrono::duration<double, std::micro> took = Clock::now() - start;
    work.check();
    return took.count() / static_cast<double>(work.calls);
  };
  sample_us();
  const AffinitySweep affinity;
  std::vector<double> quickest_us;
  const auto end = Clock::now() + std::chrono::duration<double, std::milli>(4 * sample_ms);
  for (std::size_t stop = 0; stop < 6 || Clock::now() < end; ++stop) {
    affinity.go_to(stop);
    const auto leave = Clock::now() + std::chrono::milliseconds(1);
    std::vector<double> samples_us{sample_us()};
    while (samples_us.size() < 3 && Clock::now() < leave) samples_us.push_back(sample_us());
    if (stop == 0 || median(samples_us) < median(quickest_us)) quickest_us = samples_us;
  }
  return quickest_us;
}

void require_result(bool holds, const std::string& otherwise) {
  if (!holds) throw DeviceFault(Status::wrong_result, otherwise);
}

CaseResult measure_cost(DriverBench& bench, const DriverCost& cost, std::uint64_t round,
                        double sample_ms) {
  CaseResult result{.name = std::string(cost.name), .status = Status::ok};
  if (cost.area == Area::copies)  // as elsewhere, the GPU's reads and its writes both count
    result.bytes_moved = cost.size_bytes * (cost.task == DriverTask::copy_on_device ? 2 : 1);
  try {
    result.rounds = {{round, mapped(bench.samples_us(cost, sample_ms), rounded_to_nanoseconds)}};
  } catch (const DeviceFault& fault) {
    if (fault.status() == Status::not_run) throw;
    result.status = fault.status();
    result.reason = fault.what();
  }
  return result;
}

}  // namespace warpgauge
