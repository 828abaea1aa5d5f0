// Times launches between two CUDA events, which includes the overhead that a program sees.
#pragma once

#include <vector>

#include "base/random.hpp"
#include "worker/cuda/timers/sample_setup.hpp"

namespace warpgauge {

class EventTimer {
 public:
  explicit EventTimer(SampleSetup& setup);

  Timings time(const Work& launch, const Schedule& schedule);

  // Keeps the GPU busy until its clock, as a spinning kernel measures it, holds steady.
  void warm_up();

  // The host's time to queue one empty kernel.
  double launch_cost_us();

 private:
  void record(std::size_t event);
  [[nodiscard]] double elapsed_us(std::size_t first_event) const;

  SampleSetup& setup_;
  Queue queue_;
  Random stagger_{0};
  std::vector<Event> events_;
};

}  // namespace warpgauge
