// The trial of a general operation.
#include <fmt/format.h>

#include <algorithm>

#include "measure/forms/array_space.hpp"
#include "measure/sampling.hpp"

namespace warpgauge::inline measure {
namespace {

class GeneralForm {
 public:
  GeneralForm(const Trial& trial, std::vector<ArrayShape> shapes)
      : trial_(trial), space_(trial, std::move(shapes)) {
    if (trial.kernel.prepare != nullptr)
      trial.device.run([&] { trial.kernel.prepare(space_.next_call()); });
  }

  void run() {
    const std::vector<Filling> probes = probing_fillings();
    launch_on(probes.front());
    require_first([&] { return judge(); },
                  [&] {
                    space_.reset(/*zeros=*/true);
                    trial_.device.run(launch_);
                  },
                  probes.front().description + ", first launch");

    load(random_filling());
    const bool capturable = launch_captured(
        trial_, launch_, [&] { space_.reset(); },
        [&] { return space_.hash_of_outputs() + space_.hash_of_scratch(); });
    const Validation before = require(judge(), "Random input, before timing");
    if (overflowed_) {
      throw DeviceFault(Status::unsupported,
                        "The right result does not fit the output's type. Widen that, or give the "
                        "inputs smaller values.");
    }
    if (computed_) trial_.device.warm_up();  // an idle GPU lowers its clocks
    const RoundSamples samples = sample(capturable);
    const Validation timed = require(judge(), "Random input, while timed");
    for (const Filling& probe : probes) {
      launch_on(probe);
      require(judge(), probe.description);
    }
    conclude(trial_, samples, before, timed);
  }

  void run_on(const std::vector<double>& values) {
    if (values.empty()) throw DeviceFault(Status::unsupported, "It has no such input.");
    for (const double value : values) {
      for (const Filling::Spot spot : {Filling::Spot::seeded, Filling::Spot::last}) {
        if (trial_.settings.ordeal == Ordeal::large_count && spot != Filling::Spot::last) continue;
        launch_on({fmt::format("Input of 0s, but for {:.4g} at {}", value,
                               spot == Filling::Spot::last ? "the end" : "one place"),
                   Pattern::constant, 0, spot, value});
        require(judge(), filling_);
      }
    }
    trial_.result.rounds = {sample(true)};
  }

 private:
  void load(const Filling& filling) {
    filling_ = filling.description;
    space_.load(filling);
  }

  void launch_on(const Filling& filling) {
    load(filling);
    trial_.device.run(launch_);
  }

  RoundSamples sample(bool capturable) {
    const bool hot = trial_.result.id->cache == Cache::hot;
    const Work before_sample = [&] { hot ? space_.start_hot_sample() : space_.reset(); };
    return take_samples(trial_.device,
                        {trial_.result, trial_.plan, before_sample, launch_, capturable,
                         space_.is_in_place(), 2 * space_.shapes().size()},
                        trial_.settings);
  }

  // The reference runs only for outputs that have not passed before, in this or an earlier worker.
  // Outputs with no error pass for every variant, whatever its depth.
  Validation judge() {
    if (const std::optional<std::string> damage = space_.find_damage())
      return {.failure = *damage, .wrote_astray = true};
    const std::uint64_t hash = space_.hash_of_outputs();
    const std::uint64_t flawless = std::hash<std::string>()(fmt::format("{} {}", hash, filling_));
    const std::uint64_t within_bound = random_at(flawless, trial_.plan.depth);
    std::vector<AcceptedVector>& accepted =
        trial_.references[reference_key(*trial_.result.id, trial_.kernel.variant)].random.accepted;
    overflowed_ = false;
    for (const AcceptedVector& known : accepted) {
      if (known.hash == flawless || known.hash == within_bound)
        return {.error = known.error, .bound = known.bound, .hash = hash};
    }

    const ArraysVerdict verdict = consult_reference();
    const Deviation& worst = verdict.worst;
    overflowed_ = verdict.overflows;
    if (overflowed_) return {};
    if (worst.is_wrong()) {
      return failure_of(
          worst, space_.body(verdict.buffer),
          fmt::format(" at {}[{}]", space_.shapes()[verdict.buffer].buffer->name, worst.index));
    }
    accepted.push_back({worst.error == 0 ? flawless : within_bound, worst.error, worst.bound});
    return {.error = worst.error, .bound = worst.bound, .hash = hash};
  }

  ArraysVerdict consult_reference() {
    trial_.settings.on_reference(true);
    const std::vector<std::vector<std::byte>> outputs = space_.read_outputs();
    ArraysVerdict verdict;
    try {
      verdict = judge_arrays(trial_.operation, trial_.problem, trial_.plan.depth, space_.shapes(),
                             space_.inputs(), outputs);
    } catch (const std::exception& error) {
      throw DeviceFault(
          Status::launch_error,
          fmt::format("The fault is in the operation's reference: {}.", error.what()));
    }
    trial_.settings.on_reference(false);
    computed_ |= trial_.problem.size > 1U << 20U;
    return verdict;
  }

  const Trial& trial_;
  ArraySpace space_;
  std::string filling_;  // what the inputs hold
  bool overflowed_ = false;
  bool computed_ = false;  // the CPU has been at work for a while
  const Work launch_ = [this] { trial_.kernel.enqueue(space_.next_call()); };
};

}  // namespace

void run_general_form(const Trial& trial) {
  const Type type = trial.result.id->type;
  std::vector<ArrayShape> shapes = shapes_of(trial.operation, type, trial.problem);
  if (std::ranges::none_of(
          shapes, [](const ArrayShape& shape) { return shape.is_written() && shape.count > 0; }))
    throw DeviceFault(Status::unsupported, "The operation has no output at this size.");
  GeneralForm form(trial, std::move(shapes));
  if (const auto values = special_values(trial.settings.ordeal, type)) return form.run_on(*values);
  form.run();
}

}  // namespace warpgauge::inline measure
