#include "measure/trial.hpp"

#include <fmt/format.h>

#include "measure/sampling.hpp"
#include "reference/probes.hpp"

namespace warpgauge::inline measure {

std::optional<std::vector<double>> special_values(Ordeal ordeal, Type type) {
  using Values = std::vector<double>;
  if (ordeal == Ordeal::nan) return is_integer(type) ? Values{} : Values{NAN};
  if (ordeal == Ordeal::infinities)
    return is_integer(type) ? Values{} : Values{INFINITY, -INFINITY};
  if (ordeal == Ordeal::subnormals) return subnormal_values(type);
  if (ordeal == Ordeal::large_values) return large_values(type);
  if (ordeal == Ordeal::large_count) return Values{3};
  return std::nullopt;
}

Validation require(Validation validation, std::string_view stage) {
  if (validation.failure.empty()) return validation;
  throw TrialFailure{fmt::format("{} ({}.)", validation.failure, stage), validation.wrote_astray};
}

void require_first(const std::function<Validation()>& judge, const Work& launch_on_zeros,
                   std::string_view stage) {
  Validation first = judge();
  if (!first.failure.empty() && !first.wrote_astray && !first.wrote_too_little) {
    launch_on_zeros();
    if (judge().failure.empty()) {
      first.failure =
          "The result is right only once the output holds zeros, so the kernel may be adding to "
          "what the output held. Clear it first, in enqueue.";
    }
  }
  require(first, stage);
}

// While the device only records its stream, any result that appears came by another.
bool launch_captured(const Trial& trial, const Work& launch, const Work& reset,
                     const std::function<std::uint64_t()>& hash) {
  Device& device = trial.device;
  reset();
  const std::uint64_t untouched = device.stream() == nullptr ? 0 : hash();
  const std::optional<Capture> capture = device.capture(launch);
  if (capture && (capture->strayed || hash() != untouched)) {
    throw DeviceFault(
        Status::launch_error,
        "The work went to another stream, where its time cannot be told: a non-blocking one, or "
        "cudaStreamPerThread, which --default-stream per-thread gives. Launch on stream_of(call), "
        "or "
        "fork from it and join it with events.");
  }
  if (capture && trial.plan.passes.empty())
    trial.result.passes = device.check_launches(capture->passes).passes;
  const bool recorded = capture && capture->replay;
  if (!recorded) reset();
  device.run(recorded ? capture->replay : launch);
  return recorded;
}

void conclude(const Trial& trial, const RoundSamples& samples, const Validation& before,
              const Validation& timed) {
  if (std::string reason = beyond_the_peak(trial.device, trial.result, samples); !reason.empty())
    throw TrialFailure{std::move(reason)};
  const bool promised = trial.kernel.variant.deterministic;
  if (promised && (!timed.same_every_launch || timed.hash != before.hash))
    throw TrialFailure{broken_promise("launch")};
  trial.result.rounds = {samples};
  trial.result.accuracy = Accuracy{
      .error = std::max(before.error, timed.error),
      .bound = std::max(before.bound, timed.bound),
      .result_hash = fmt::format("{:016x}", before.hash),
      .deterministic = promised,
  };
}

}  // namespace warpgauge::inline measure
