// Takes the samples of a case whose inputs are loaded.
#pragma once

#include "worker/measure_case.hpp"

namespace warpgauge {

struct Sampled {
  const CaseResult& result;  // its id and its bytes
  const Plan& plan;
  Work before_sample;
  Work launch;
  bool capturable = true;
  bool in_place = false;         // so that a sample has one launch
  std::uint64_t more_steps = 0;  // that `before_sample` queues beyond one
};

RoundSamples take_samples(Device& device, const Sampled& sampled, const MeasureSettings& settings);

// Why the memory cannot have delivered these cold samples; empty if it can, or if that is unknown.
std::string beyond_the_peak(const Device& device, const CaseResult& result,
                            const RoundSamples& round);

}  // namespace warpgauge
