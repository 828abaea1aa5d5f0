// Measures rounds of a report's cases on one device, and survives whatever its workers do.
#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <functional>
#include <set>
#include <string>
#include <unordered_map>
#include <vector>

#include "base/errors.hpp"
#include "report/report.hpp"
#include "supervise/programs/worker.hpp"

namespace warpgauge::inline supervise {

// Every case `not_run`, with this machine, the device and the build filled in.
Report blank_report(const Worker& worker, const Target& target, const RunOptions& options,
                    const Selection& selection, Timer timer = Timer::events);

struct SessionObserver {
  std::function<void(const Message&)> on_record = [](const Message& /*message*/) {};
  // A few times a second, and at the start of each case.
  std::function<void(const std::string& current_case)> on_tick = [](const std::string& /*name*/) {};
};

// The caller holds the device's DeviceLock, and has called catch_interrupts().
class Session {
 public:
  // `report` comes from blank_report(). The worker must outlive the session.
  Session(const Worker& worker, Target target, RunOptions options, Report report,
          SessionObserver observer = {});

  // Measures the cases that still lack this round, by a fresh worker and in a seeded order; a case
  // that is not `ok` is never tried again. False when the run cannot go on, because it was
  // interrupted or the device stays unusable. `round` may be beyond the report's `rounds`.
  bool measure_round(std::uint64_t round, const NameFilter& wanted = {});

  // From now on, cases go through this in place of a measurement.
  void set_ordeal(Ordeal ordeal, std::vector<std::string> launcher = {});

  // Takes in a `result` or `conditions`, as when a journal is replayed.
  void record(const Message& message);

  // How many measurements the report's rounds still need.
  [[nodiscard]] std::uint64_t remaining() const;
  // Why the device cannot be used; empty while it can.
  [[nodiscard]] const std::string& device_problem() const { return device_problem_; }

  [[nodiscard]] const Report& report() const { return report_; }
  // The report as it should be stored now: `complete` is set, and each `not_run` has its reason.
  [[nodiscard]] Report finished_report() const;

 private:
  class Shift;

  bool run_foreign(const std::vector<std::size_t>& indices, std::uint64_t round,
                   const NameFilter& wanted);
  void note_code(const CaseResult& result);
  bool work_through(std::deque<std::size_t> queue, std::uint64_t round);

  const Worker& worker_;
  Target target_;
  Report report_;
  RunOptions options_;
  SessionObserver observer_;
  std::unordered_map<std::string, std::size_t> index_of_;
  References references_;
  std::set<std::string> codes_;  // of the passes that ran
  std::set<std::string> told_;   // why cases could not be timed
  std::string device_problem_;
  Ordeal ordeal_ = Ordeal::none;
  std::vector<std::string> launcher_;
};

// The exit code that a finished run deserves, signals apart.
ExitCode exit_code_of(const Report& report);

}  // namespace warpgauge::inline supervise
