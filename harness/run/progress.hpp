// How far a run is, on stderr: one line that is redrawn on a terminal, and plain lines elsewhere.
#pragma once

#include <chrono>
#include <cstdint>
#include <string>

namespace warpgauge {

class Progress {
 public:
  // With `compiles`, the first round is no guide to the time of the others.
  explicit Progress(bool compiles = false);
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  ~Progress() { clear(); }

  // `remaining` counts the measurements that are left in all rounds.
  void start_round(std::uint64_t round, std::uint64_t rounds, std::uint64_t remaining);
  void count_one();
  void show(const std::string& current_case);
  void clear();

 private:
  using Clock = std::chrono::steady_clock;

  [[nodiscard]] std::string status() const;

  bool on_terminal_;
  bool compiles_;
  bool drawn_ = false;
  Clock::time_point started_ = Clock::now();
  Clock::time_point shown_;
  std::string round_;
  std::uint64_t done_ = 0;
  std::uint64_t untimed_ = 0;  // of those, before `started_`
  std::uint64_t remaining_ = 0;
};

}  // namespace warpgauge
