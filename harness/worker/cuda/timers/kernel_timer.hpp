// Times launches by the GPU's own timestamps, from the first start to the last end of their work.
#pragma once

#include "worker/cuda/timers/sample_setup.hpp"

namespace warpgauge {

// Traces a real kernel, and holds its time against that of events. Returns why the timer cannot
// be trusted, or nothing. Throws CudaError.
std::string kernel_timer_problem(const Queue& queue);

// Samples whose records are lost are taken again. Throws DeviceFault (not run) if that goes on.
Timings time_by_trace(SampleSetup& setup, const Work& launch, const Schedule& schedule);

}  // namespace warpgauge
