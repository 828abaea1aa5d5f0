#include <fmt/format.h>

#include <algorithm>

#include "base/mapped.hpp"
#include "worker/reference/arrays.hpp"
#include "worker/validate/checker.hpp"

namespace warpgauge {
namespace {

class GeneralChecker final : public Checker {
 public:
  explicit GeneralChecker(const Trial& trial) : trial_(trial) {
    if (std::ranges::none_of(shapes_,
                             [](auto& shape) { return shape.is_written() && shape.count > 0; }))
      throw DeviceFault(Status::unsupported, "The operation has no output at this size.");
  }

  [[nodiscard]] std::vector<BufferSpec> buffers() const override {
    return mapped(shapes_, [](const ArrayShape& shape) {
      const char* const name = shape.buffer->name;
      return BufferSpec{fmt::format("'{}'", name), name, shape.buffer->role, shape.type,
                        shape.count};
    });
  }

  Check exact() override { return check({"Input of small whole numbers", Pattern::exact}); }
  Check random() override { return check({"Random input", Pattern::random}); }

  // Among many random elements a lost one hides within the error bound, and among zeros it does
  // not. The bits of 4/3 alternate, so that a narrower type changes it.
  std::vector<Check> probes() override {
    constexpr Pattern constant = Pattern::constant;
    return {
        check({"Input of 1s", constant, 1}),
        check({"Input of 0s, but for equal values at both ends and two other places", constant, 0,
               Spot::few, 4.0 / 3}),
        check({"Input of 0s, but for one place", constant, 0, Spot::seeded, -4.0 / 3}),
        check({"Input of -5s, but for a larger last element", constant, -5, Spot::last, -4.0 / 3})};
  }

  std::vector<Check> planted(const std::vector<double>& values) override {
    std::vector<Check> checks;
    for (const double value : values) {
      for (const auto& [spot, where] :
           {std::pair{Spot::seeded, "one place"}, {Spot::last, "the end"}}) {
        checks.push_back(check({fmt::format("Input of 0s, but for {:.4g} at {}", value, where),
                                Pattern::constant, 0, spot, value}));
      }
    }
    return checks;
  }

 private:
  using Spot = TestInput::Spot;

  Check check(const TestInput& input) {
    std::vector<FilledInput> filled;
    std::vector<InputData> inputs;
    for (const ArrayShape& shape : shapes_) {
      const FilledInput& own =
          filled.emplace_back(shape, trial_.problem, input, trial_.settings.seed, filled.size());
      if (!shape.is_read()) continue;
      inputs.push_back(own.content() ? InputData{*own.content()}
                                     : InputData{.bits = std::bind_front(&FilledInput::bits, own)});
    }
    return {input.description, inputs, [this, input, filled](const CaseBuffers& buffers) {
              return judge(buffers, input, filled);
            }};
  }

  // The reference runs only for outputs that have not passed before, in this or an earlier worker.
  // Outputs with no error pass for every variant, whatever its depth.
  [[nodiscard]] Validation judge(const CaseBuffers& buffers, const TestInput& input,
                                 const std::vector<FilledInput>& filled) const {
    const std::uint64_t hash = buffers.hash_of_outputs();
    const std::uint64_t flawless =
        std::hash<std::string>()(fmt::format("{} {}", hash, input.description));
    const std::uint64_t within_bound = random_at(flawless, trial_.plan.depth);
    std::vector<AcceptedVector>& accepted =
        trial_.references[reference_key(*trial_.result.id, trial_.kernel.variant)].random.accepted;
    for (const AcceptedVector& known : accepted) {
      if (known.hash == flawless || known.hash == within_bound)
        return {.error = known.error, .bound = known.bound, .hash = hash};
    }
    const auto [worst, buffer, overflows] = consult_reference(buffers, filled);
    if (overflows && input.pattern == Pattern::random) {
      throw DeviceFault(Status::unsupported,
                        "The right result does not fit the output's type. Widen that, or give the "
                        "inputs smaller values.");
    }
    if (overflows) return {};
    if (worst.is_wrong()) {
      return failure_of(worst, buffers.body(buffer),
                        fmt::format(" at {}[{}]", shapes_[buffer].buffer->name, worst.index));
    }
    accepted.push_back({worst.error == 0 ? flawless : within_bound, worst.error, worst.bound});
    return {.error = worst.error, .bound = worst.bound, .hash = hash};
  }

  [[nodiscard]] ArraysVerdict consult_reference(const CaseBuffers& buffers,
                                                const std::vector<FilledInput>& filled) const {
    trial_.settings.on_reference(true);
    std::vector<std::vector<std::byte>> outputs(shapes_.size());
    for (std::size_t index = 0; index < shapes_.size(); ++index) {
      if (shapes_[index].is_written()) outputs[index] = buffers.read(index);
    }
    ArraysVerdict verdict;
    try {
      verdict = judge_arrays(trial_.operation, trial_.problem,
                             {trial_.plan.depth, trial_.kernel.variant.correctly_rounded}, shapes_,
                             filled, outputs);
    } catch (const std::exception& error) {
      throw DeviceFault(
          Status::launch_error,
          fmt::format("The fault is in the operation's reference: {}.", error.what()));
    }
    trial_.settings.on_reference(false);
    return verdict;
  }

  const Trial& trial_;
  const std::vector<ArrayShape> shapes_ =
      shapes_of(trial_.operation, trial_.result.id->type, trial_.problem);
};

}  // namespace

std::unique_ptr<Checker> general_checker(const Trial& trial) {
  return std::make_unique<GeneralChecker>(trial);
}

}  // namespace warpgauge
