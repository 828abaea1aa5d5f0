#include "worker/validate/trial.hpp"

#include <fmt/format.h>

#include <chrono>
#include <cmath>
#include <utility>

#include "base/text.hpp"
#include "stats/statistics.hpp"
#include "worker/cpu/cpu_device.hpp"
#include "worker/reference/probes.hpp"
#include "worker/sampling.hpp"
#include "worker/validate/checker.hpp"

namespace warpgauge {
namespace {

// Nothing for an edge case that takes the usual inputs.
std::optional<std::vector<double>> special_values(const Trial& trial) {
  using Values = std::vector<double>;
  const EdgeCase edge_case = trial.settings.edge_case;
  const Type type = trial.result.id->type;
  if (edge_case == EdgeCase::nan) return is_integer(type) ? Values{} : Values{NAN};
  if (edge_case == EdgeCase::infinities)
    return is_integer(type) ? Values{} : Values{INFINITY, -INFINITY};
  if (edge_case == EdgeCase::subnormals) return subnormal_values(type);
  if (edge_case == EdgeCase::signed_zeros) return is_integer(type) ? Values{} : Values{0.0};
  // A reference over whole arrays does not tell what a right kernel multiplies on the way.
  if (edge_case == EdgeCase::large_values)
    return large_values(type, trial.operation.reference != nullptr ? 3 : 1);
  if (edge_case == EdgeCase::large_count) return Values{3};
  return std::nullopt;
}

BufferLayout layout_for(const Trial& trial) {
  const EdgeCase edge_case = trial.settings.edge_case;
  return {.offsets = edge_case == EdgeCase::unaligned ? unaligned_offsets : trial.settings.offsets,
          .most_placements = edge_case == EdgeCase::none ? trial.device.most_placements() : 1,
          .apart = edge_case == EdgeCase::sanitizer,
          .hot = trial.result.id->cache == Cache::hot};
}

class TrialRun {
 public:
  explicit TrialRun(const Trial& trial) : trial_(trial) {}

  void measure() {
    const auto start = std::chrono::steady_clock::now();
    const Check exact = checker_->exact();
    const Check random = checker_->random();
    launch_first(exact);

    buffers_.load(random.inputs, /*everywhere=*/true);
    const bool capturable = launch_captured();
    const Validation before = require(random, ", before timing");
    // A GPU lowers its clocks while it waits for a reference.
    if (std::chrono::steady_clock::now() - start > std::chrono::milliseconds(100))
      device_.warm_up();
    use_each_scratch();
    RoundSamples samples = sample(capturable);
    const Validation timed = require(random, ", while timed");
    samples.host_us = host_us(median(samples.samples_us));

    // A change of input shows a kernel that has started to repeat an old answer.
    launch_on(exact);
    require(exact, ", after timing");
    try_each(checker_->probes());
    conclude(samples, before, timed);
  }

  void try_values(const std::vector<double>& values) {
    std::vector<Check> checks =
        checker_->planted(values, trial_.settings.edge_case == EdgeCase::signed_zeros ? -0.0 : 0.0);
    if (checks.empty()) throw DeviceFault(Status::unsupported, "It has no such input.");
    if (trial_.settings.edge_case == EdgeCase::large_count) checks = {checks.back()};
    try_each(checks);
    trial_.result.rounds = {sample(trial_.kernel.recordable)};
  }

 private:
  void run(const Work& work) {
    device_.run(work);
    take_returned(trial_, buffers_);
  }

  void launch_on(const Check& check) {
    buffers_.load(check.inputs);
    // A compiler specialises on alignment, and a total's slots take turns at having it.
    if (!std::exchange(has_launched_, true)) let_compile(trial_, buffers_, /*launches=*/3);
    check.spoiled.count == 0 ? buffers_.reset() : buffers_.spoil(check.spoiled);
    run(launch_);
  }

  void try_each(const std::vector<Check>& checks) {
    for (const Check& check : checks) {
      launch_on(check);
      require(check);
    }
  }

  static TrialFailure failure(const std::string& reason, const Check& check, std::string_view when,
                              bool wrote_astray = false) {
    return {fmt::format("{} ({}{}.)", reason, check.description, when), wrote_astray};
  }

  Validation judge(const Check& check, std::string_view when) {
    if (const std::optional<std::string> damage = buffers_.find_damage())
      throw failure(*damage, check, when, /*wrote_astray=*/true);
    Validation validation = check.judge(buffers_);
    if (validation.is_unwritten && trial_.kernel.returned)
      validation.failure += " A cached result fails in this way too.";
    // Only the launches on the exact and the random input say when they were.
    if (validation.is_unexplained_nan) {
      validation.failure +=
          when.empty() ? " The likely cause is arithmetic on this input: an overflow, 0 / 0, or "
                         "infinity less infinity."
                       : " The kernel may read out of bounds, or what nothing has written.";
    }
    return validation;
  }

  Validation require(const Check& check, std::string_view when = "") {
    Validation validation = judge(check, when);
    if (!validation.failure.empty()) throw failure(validation.failure, check, when);
    return validation;
  }

  // A kernel that is wrong at once gets a second launch, to tell the commonest cause.
  void launch_first(const Check& check) {
    constexpr std::string_view when = ", first launch";
    launch_on(check);
    const Validation first = judge(check, when);
    if (first.failure.empty()) return;
    if (first.wrote_too_little) throw failure(first.failure, check, when);
    buffers_.reset(/*zeros=*/true);
    run(launch_);
    if (buffers_.find_damage() || !check.judge(buffers_).failure.empty())
      throw failure(first.failure, check, when);
    throw failure(
        "The result is right only once the output holds zeros, so the kernel may be adding to what "
        "the output held. Clear it first, in enqueue.",
        check, when);
  }

  // Launches once, and returns whether the work can be recorded as a graph. While the device only
  // records its stream, any result that appears came by another stream, which is refused.
  bool launch_captured() {
    const auto hash = [&] { return buffers_.hash_of_outputs() + buffers_.hash_of_scratch(); };
    buffers_.reset();
    const std::uint64_t untouched = device_.stream() == nullptr ? 0 : hash();
    const std::optional<Capture> capture =
        trial_.kernel.recordable ? device_.capture(launch_) : std::nullopt;
    if (capture && (capture->strayed || hash() != untouched)) {
      throw DeviceFault(
          Status::launch_error,
          trial_.kernel.returned
              ? "The work went to another stream, where its time cannot be told, or there was "
                "none. Launch on the library's current stream, or make that wait for the other."
              : "The work went to another stream, where its time cannot be told: a non-blocking "
                "one, or cudaStreamPerThread, which --default-stream per-thread gives. Launch on "
                "stream_of(call), or fork from it and join it with events.");
    }
    if (capture && trial_.plan.passes.empty())
      trial_.result.passes = device_.check_launches(capture->passes).passes;
    const bool recorded = capture && capture->replay;
    recorded ? take_returned(trial_, buffers_, /*keeps=*/false) : buffers_.reset();
    run(recorded ? capture->replay : launch_);
    return recorded;
  }

  // A kernel that prepares its scratch keeps state there. A program launches it on one scratch
  // again and again, so that is tried too, and no timed launch is the first on its copy. These
  // launches are judged with the timed ones.
  void use_each_scratch() {
    buffers_.reset();
    if (!trial_.kernel.prepare || buffers_.scratch_copies() == 1) return;
    const std::uint64_t repeats = trial_.result.bytes_moved <= 16U << 20U ? 12 : 0;
    device_.run([&] {
      for (std::uint64_t count = 1; count < repeats + buffers_.scratch_copies(); ++count) {
        buffers_.start_sample(/*moves=*/count > repeats);
        launch_();
      }
    });
  }

  RoundSamples sample(bool capturable) {
    RoundSamples samples = take_samples(device_,
                                        {.result = trial_.result,
                                         .plan = trial_.plan,
                                         .before_sample = [&] { buffers_.start_sample(); },
                                         .launch = launch_,
                                         .capturable = capturable,
                                         .in_place = buffers_.is_in_place(),
                                         .more_steps = buffers_.steps_before_a_sample() - 1},
                                        trial_.settings);
    take_returned(trial_, buffers_);
    return samples;
  }

  // The median of a few calls, which cannot fill the driver's queue. An interpreter takes dozens of
  // calls to get up to speed, so it has several such bursts, and the quickest counts.
  std::optional<double> host_us(double gpu_us) {
    if (trial_.kernel.backend != Backend::cuda || trial_.settings.edge_case != EdgeCase::none)
      return std::nullopt;
    const bool is_interpreted = trial_.kernel.compiles;
    const int bursts = is_interpreted && gpu_us < 1000 ? 12 : 1;
    std::vector<double> times_us(trial_.result.bytes_moved <= 64U << 20U || is_interpreted ? 9 : 3);
    double least_us = INFINITY;
    const Call call = buffers_.next_call();
    device_.run_untraced([&] {
      for (int burst = 0; burst < bursts; ++burst) {
        for (double& time_us : times_us) {
          const auto start = std::chrono::steady_clock::now();
          trial_.kernel.enqueue(call);
          time_us = (std::chrono::steady_clock::now() - start) /
                    std::chrono::duration<double, std::micro>(1);
        }
        least_us = std::min(least_us, median(times_us));
      }
    });
    take_returned(trial_, buffers_, /*keeps=*/false);
    return rounded_to_nanoseconds(least_us);
  }

  void conclude(const RoundSamples& samples, const Validation& before, const Validation& timed) {
    if (std::string reason = beyond_the_peak(device_, trial_.result, samples); !reason.empty())
      throw TrialFailure{std::move(reason)};
    const Variant& variant = trial_.kernel.variant;
    const bool promised = variant.deterministic || variant.batch_invariant;
    if (promised && (!timed.same_every_launch || timed.hash != before.hash))
      throw TrialFailure{broken_promise("launch")};
    const Validation& worse =
        timed.error * before.bound > before.error * timed.bound ? timed : before;
    trial_.result.rounds = {samples};
    if (trial_.settings.bits && (!timed.same_every_launch || timed.hash != before.hash))
      trial_.result.bits = BitStability{.launches = false};
    trial_.result.accuracy = Accuracy{.error = worse.error,
                                      .bound = worse.bound,
                                      .result_hash = fmt::format("{:016x}", before.hash),
                                      .deterministic = promised,
                                      .on_distinct_rows = trial_.operation.row != nullptr};
  }

  const Trial& trial_;
  Device& device_ = trial_.device;
  std::unique_ptr<Checker> checker_ = checker_for(trial_);
  CaseBuffers buffers_ = prepared_buffers(trial_, *checker_, layout_for(trial_));
  const Work launch_ = [this] { trial_.kernel.enqueue(buffers_.next_call()); };
  bool has_launched_ = false;
};

}  // namespace

void run_trial(const Trial& trial) {
  // On the CPU the system ends a process that takes too much, which would look like a crash.
  const std::uint64_t with_temporaries = 4 * trial.result.bytes_moved.value_or(0);
  if (trial.kernel.returned && trial.kernel.backend == Backend::cpu &&
      with_temporaries > available_memory_bytes()) {
    throw DeviceFault(
        Status::out_of_memory,
        fmt::format("With its temporary arrays the case may need {}. Use smaller --sizes.",
                    format_bytes(with_temporaries)));
  }
  const auto values = special_values(trial);
  TrialRun run(trial);
  values ? run.try_values(*values) : run.measure();
}

}  // namespace warpgauge
