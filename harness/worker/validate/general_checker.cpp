#include <fmt/format.h>

#include <algorithm>
#include <cstring>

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

  [[nodiscard]] std::vector<BufferSpec> buffers() const override { return specs_of(shapes_); }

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

  std::vector<Check> planted(const std::vector<double>& values, double zero) override {
    std::vector<Check> checks;
    for (const double value : values) {
      for (const auto& [spot, where] :
           {std::pair{Spot::seeded, "one place"}, {Spot::last, "the end"}}) {
        checks.push_back(
            check({fmt::format("Input of {:g}s, but for {:.4g} at {}", zero, value, where),
                   Pattern::constant, zero, spot, value}));
      }
    }
    return checks;
  }

 private:
  using Spot = TestInput::Spot;

  using Outputs = std::vector<std::vector<std::byte>>;

  [[nodiscard]] std::vector<FilledInput> filled(const TestInput& input, const Problem& problem,
                                                std::span<const ArrayShape> shapes) const {
    std::vector<FilledInput> all;
    for (const ArrayShape& shape : shapes)
      all.emplace_back(shape, problem, input, trial_.settings.seed, all.size());
    return all;
  }

  Check check(const TestInput& input) {
    std::vector<InputData> inputs;
    for (std::size_t index = 0; const FilledInput& own : filled(input, trial_.problem, shapes_)) {
      if (!shapes_[index++].is_read()) continue;
      inputs.push_back(own.content() ? InputData{*own.content()}
                                     : InputData{.bits = std::bind_front(&FilledInput::bits, own)});
    }
    return {input.description, inputs, [this, input](const CaseBuffers& buffers) {
              return judge_once(trial_, buffers, input.description,
                                [&] { return judge(buffers, input); });
            }};
  }

  [[nodiscard]] Validation judge(const CaseBuffers& buffers, const TestInput& input) const {
    if (trial_.settings.edge_case == EdgeCase::large_count &&
        is_right_when_shortened(buffers, input))
      return {};
    Outputs outputs(shapes_.size());
    for (std::size_t index = 0; index < shapes_.size(); ++index) {
      if (shapes_[index].is_written()) outputs[index] = buffers.read(index);
    }
    const auto [worst, buffer, overflows] = consult_reference(input, trial_.problem, outputs);
    if (overflows && input.pattern == Pattern::random) {
      throw DeviceFault(Status::unsupported,
                        "The right result does not fit the output's type. Widen that, or give the "
                        "inputs smaller values.");
    }
    if (overflows) return {};
    if (!worst.is_wrong()) return {.error = worst.error, .bound = worst.bound};
    return failure_of(worst, buffers.body(buffer), place_in(trial_, shapes_[buffer], worst.index));
  }

  // A reference takes minutes over billions of elements. The input is zeros but for its end, so
  // most results are those of a short input with a run of one value in their middle. Where they are
  // not, the whole reference decides.
  [[nodiscard]] bool is_right_when_shortened(const CaseBuffers& buffers,
                                             const TestInput& input) const {
    std::uint64_t period = 1;
    for (const auto& [name, value] : trial_.result.id->axes)
      period *= std::max<std::uint64_t>(value, 1);
    Problem shorter = trial_.problem;
    shorter.size = shorter.size % period + period * std::max<std::uint64_t>(4, 4096 / period);
    Outputs outputs;
    for (const ArrayShape& shape : shapes_of(trial_.operation, trial_.result.id->type, shorter)) {
      const BufferRegion whole = buffers.body(outputs.size());
      std::vector<std::byte>& bytes =
          outputs.emplace_back(shape.is_written() ? shape.size_bytes() : 0);
      if (shape.count > whole.count || shape.buffer->value != nullptr) return false;
      if (bytes.empty()) continue;
      const std::uint64_t head_bytes = shape.count / 2 * size_bytes(shape.type);
      const std::uint64_t cut_bytes = whole.size_bytes() - bytes.size();
      trial_.device.copy(bytes.data(), whole.data, head_bytes);
      trial_.device.copy(&bytes[head_bytes], whole.data + head_bytes + cut_bytes,
                         bytes.size() - head_bytes);
      const FillPattern run{shape.type, Pattern::constant,
                            bits_at(bytes.data(), shape.type, shape.count / 2)};
      if (trial_.device.first_difference(
              {{whole.data + head_bytes, whole.count - shape.count, run}}))
        return false;
      // An index near the end is nearer to the start in the short input.
      const std::uint64_t cut = trial_.problem.size - shorter.size;
      if (const std::uint64_t index = run.key - cut;
          shape.type == Type::i64 && whole.count == 1 && index <= shorter.size)
        std::memcpy(bytes.data(), &index, sizeof index);
    }
    const ArraysVerdict verdict = consult_reference(input, shorter, outputs);
    return !verdict.overflows && !verdict.worst.is_wrong();
  }

  [[nodiscard]] ArraysVerdict consult_reference(const TestInput& input, const Problem& problem,
                                                const Outputs& outputs) const {
    ArraysVerdict verdict;
    run_reference(trial_, [&] {
      const auto shapes = shapes_of(trial_.operation, trial_.result.id->type, problem);
      verdict = judge_arrays(trial_.operation, problem,
                             {trial_.plan.depth, trial_.kernel.variant.correctly_rounded}, shapes,
                             filled(input, problem, shapes), outputs);
    });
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
