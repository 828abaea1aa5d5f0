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
#include "run/testbed.hpp"

namespace warpgauge {

struct SessionObserver {
  std::function<void(const Message&)> on_record = [](const Message& /*message*/) {};
  // A few times a second, and at the start of each case.
  std::function<void(const std::string& current_case)> on_tick = [](const std::string& /*name*/) {};
};

// The caller holds the device's DeviceLock, and has called catch_interrupts().
class Session {
 public:
  // `report` is a blank one, of this testbed or of the run that it resumes.
  Session(const Testbed& testbed, Report report, SessionObserver observer = {});

  // Measures the cases that still lack this round, by a fresh worker and in a seeded order; a case
  // that is not `ok` is never tried again. False when the run cannot go on, because it was
  // interrupted or the device stays unusable. `round` may be beyond the report's `rounds`.
  bool measure_round(std::uint64_t round, const NameFilter& wanted = {});

  // Takes the cases through an edge case, once, in place of a measurement. `launcher` is a command
  // that starts the worker.
  bool check(EdgeCase edge_case, std::vector<std::string> launcher = {});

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
  class WorkerRun;

  bool run_external(const std::vector<std::size_t>& indices, std::uint64_t round,
                    const NameFilter& wanted);
  void note_code(const CaseResult& result);
  bool work_through(std::deque<std::size_t> queue, std::uint64_t round);

  const Worker& worker_;
  const Target& target_;
  Report report_;
  const RunOptions& options_;
  SessionObserver observer_;
  std::unordered_map<std::string, std::size_t> index_of_;
  References references_;
  std::set<std::string> codes_;  // of the passes that ran
  std::set<std::string> told_;   // why cases could not be timed
  std::string device_problem_;
  EdgeCase edge_case_ = EdgeCase::none;
  std::vector<std::string> launcher_;
};

// All the rounds of these cases, with no journal. Throws Error if it is interrupted.
Report measure_cases(const Testbed& testbed, const Selection& cases);

// The exit code that a finished run deserves, signals apart.
ExitCode exit_code_of(const Report& report);

}  // namespace warpgauge
