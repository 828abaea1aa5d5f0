#include <fmt/format.h>

#include <algorithm>

#include "base/mapped.hpp"
#include "base/random.hpp"
#include "worker/reference/probes.hpp"
#include "worker/registry.hpp"
#include "worker/validate/checker.hpp"

namespace warpgauge {
namespace {

class ShortChecker final : public Checker {
 public:
  explicit ShortChecker(const Trial& trial) : trial_(trial) {}

  [[nodiscard]] std::vector<BufferSpec> buffers() const override {
    const BufferUse& use = buffer_uses()[id_.variant];
    std::vector<BufferSpec> specs;
    while (specs.size() < output_) {
      specs.push_back({.name = fmt::format("input {}", specs.size() + 1),
                       .type = id_.type,
                       .count = id_.size,
                       .is_overwritten = use.overwritten_inputs.contains(specs.size())});
    }
    specs.push_back({.name = "the output",
                     .role = general::Role::output,
                     .type = use.total_type.value_or(result_type(trial_.operation.form, id_.type)),
                     .count = is_vector_ ? id_.size : 1,
                     .is_total = !is_vector_,
                     .starts_as = use.output_starts_as});
    return specs;
  }

  Check exact() override { return check("Exact input", exact_workload(), reference().exact); }

  Check random() override {
    ExpectedResult& expected = reference().random;
    return check("Random input", workload(Pattern::random, expected.expected.seed), expected);
  }

  std::vector<Check> probes() override {
    if (!is_vector_) return checks_of(reduction_probes(exact_workload(), trial_.plan.depth));
    // The output is right already, except where a few inputs have changed and at a few other
    // places.
    const MeasureSettings& settings = trial_.settings;
    const Workload changed = with_few_changed(exact_workload(), settings.seed);
    reference().changed.expected = expected_with_planted(changed, reference().exact.expected);
    Check nearly_done =
        check("Output nearly right before the launch", changed, reference().changed);
    nearly_done.spoiled =
        with_few_changed(changed, scramble(settings.seed) + settings.round).planted;
    return {nearly_done};
  }

  std::vector<Check> planted(const std::vector<double>& values, double zero) override {
    Workload zeros = workload(Pattern::constant, 0);
    zeros.background = zero;
    return checks_of(value_probes(zeros, trial_.plan.depth, values));
  }

 private:
  [[nodiscard]] Workload workload(Pattern pattern, std::uint64_t seed) const {
    Workload made{&trial_.operation, id_.type, id_.size, pattern, seed};
    made.correctly_rounded = trial_.kernel.variant.correctly_rounded;
    return made;
  }

  Workload exact_workload() { return workload(Pattern::exact, reference().exact.expected.seed); }

  Reference& reference() {
    const std::string key = reference_key(id_, trial_.kernel.variant);
    if (!trial_.references.contains(key)) {
      const std::uint64_t seed = trial_.settings.seed;
      trial_.settings.on_reference(true);
      trial_.references[key] = {.exact = {compute_expected(workload(Pattern::exact, seed))},
                                .random = {compute_expected(workload(Pattern::random, seed))}};
      trial_.settings.on_reference(false);
    }
    return trial_.references[key];
  }

  static std::vector<InputData> inputs_of(const Workload& input) {
    return mapped(input.inputs(), [](const FillPattern& pattern) { return InputData{pattern}; });
  }

  Check check(const char* description, const Workload& input, ExpectedResult& expected) {
    return {description, inputs_of(input), [this, input, &expected](const CaseBuffers& buffers) {
              return judge(buffers, input, expected, trial_.plan.depth);
            }};
  }

  std::vector<Check> checks_of(const std::vector<Probe>& probes) {
    return mapped(probes, [&](const Probe& probe) {
      return Check{describe(probe), inputs_of(probe.workload),
                   [this, probe](const CaseBuffers& buffers) {
                     if (is_vector_) trial_.settings.on_reference(true);
                     ExpectedResult expected{compute_expected(probe.workload)};
                     if (is_vector_) trial_.settings.on_reference(false);
                     return judge(buffers, probe.workload, expected, probe.depth);
                   }};
    });
  }

  Validation judge(const CaseBuffers& buffers, const Workload& input, ExpectedResult& expected,
                   std::uint64_t depth) const {
    return is_vector_ ? judge_vector(buffers.body(output_), input, expected)
                      : judge_totals(buffers, input, expected.expected, depth);
  }

  [[nodiscard]] Validation judge_totals(const CaseBuffers& buffers, const Workload& input,
                                        const Expected& expected, std::uint64_t depth) const {
    const BufferRegion output = buffers.body(output_);
    const std::vector<std::uint64_t> results = buffers.totals(output_);
    Validation validation{.bound = error_bound(input, expected, depth),
                          .hash = element_hash(results.at(0), 0)};
    for (std::size_t launch = 0; launch < results.size(); ++launch) {
      const Deviation deviation =
          deviation_of(output.content.type, results[launch], expected.value(), validation.bound);
      if (deviation.is_wrong()) {
        return failure_of(deviation, output,
                          results.size() > 1
                              ? fmt::format(" in launch {} of {}", launch + 1, results.size())
                              : "");
      }
      validation.error = std::max(validation.error, deviation.error);
      if (results[launch] != results[0]) validation.same_every_launch = false;
    }
    return validation;
  }

  // The hash spares the comparison for the correctly rounded vector, and for one that passed
  // before.
  Validation judge_vector(const BufferRegion& output, const Workload& input,
                          ExpectedResult& expected) const {
    const std::uint64_t hash = trial_.device.hash(output);
    const bool states_error = trial_.operation.roundings != 0 && input.pattern == Pattern::random;
    if (hash == expected.expected.hash && !states_error) return {.hash = hash};
    const auto known = std::ranges::find(expected.accepted, hash, &AcceptedVector::hash);
    if (known != expected.accepted.end())
      return {.error = known->error, .bound = known->bound, .hash = hash};

    trial_.settings.on_reference(true);
    constexpr std::uint64_t piece_length = 1U << 22U;
    const std::uint64_t width = size_bytes(input.type);
    std::vector<std::byte> piece(std::min(piece_length, output.count) * width);
    Deviation worst;
    for (std::uint64_t first = 0; first < output.count && !worst.is_wrong();
         first += piece_length) {
      const std::uint64_t count = std::min(piece_length, output.count - first);
      trial_.device.copy(piece.data(), output.data + first * width, count * width);
      worst = worse_of(worst, compare_elements(input, first, piece.data(), count));
    }
    trial_.settings.on_reference(false);
    if (worst.is_wrong())
      return failure_of(worst, output, fmt::format(" at index {}", worst.index));
    expected.accepted.push_back({hash, worst.error, worst.bound});
    return {.error = worst.error, .bound = worst.bound, .hash = hash};
  }

  const Trial& trial_;
  const CaseId id_ = trial_.result.id.value();
  const std::size_t output_ = trial_.operation.inputs;  // its place among the buffers
  const bool is_vector_ = trial_.operation.form == Form::elementwise;
};

}  // namespace

std::unique_ptr<Checker> short_checker(const Trial& trial) {
  return std::make_unique<ShortChecker>(trial);
}

}  // namespace warpgauge
