#include "worker/reference/arrays.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <deque>

#include "base/mapped.hpp"
#include "base/parallel.hpp"
#include "base/random.hpp"
#include "worker/reference/values.hpp"

namespace warpgauge {
namespace {

using Spot = TestInput::Spot;

void require_inside(const ArrayShape& shape, std::uint64_t i) {
  if (i >= shape.count)
    throw std::out_of_range(
        fmt::format("{}[{}] is past its end, at {}", shape.buffer->name, i, shape.count));
}

// Inputs of one length have theirs at the same places, so that a product is not zero.
Places places_of(Spot spot, std::uint64_t count, std::uint64_t seed) {
  Random random(seed);
  if (spot == Spot::none || count == 0) return {};
  if (spot != Spot::few) return {1, {spot == Spot::last ? count - 1 : random.below(count)}};
  return {4, {0, random.below(count), random.below(count), count - 1}};
}

class CheckedOutput final : public general::Output {
 public:
  CheckedOutput(const ArrayShape& shape, const std::vector<std::byte>& bytes, int roundings,
                ErrorClaim claim)
      : shape_(shape),
        bytes_(bytes),
        roundings_(roundings),
        claim_(claim),
        own_bound_(roundings == 0 || claim.correctly_rounded
                       ? 0
                       : relative_bound(shape.type, roundings + 1)),
        stated_(shape.count) {}

  [[nodiscard]] std::uint64_t size() const override { return shape_.count; }

  void expect(std::uint64_t i, Exact value, Exact tolerance) override {
    const general::Sum& used = general::Sum::last_used();
    if (!(tolerance > 0) && own_bound_ > 0 && used.magnitude() > 0)
      tolerance =
          std::fabs(value) * error_of(used, accumulator_type(shape_.type)) / used.magnitude();
    compare(i, value, own_bound_ * std::fabs(value), tolerance, deviation_of_inexact);
  }

  void expect(std::uint64_t i, const general::Sum& sum) override {
    compare(i, sum.unrounded(), tolerance(sum));
  }

  [[nodiscard]] Exact tolerance(const general::Sum& sum) const override {
    return error_of(sum, shape_.type);
  }

  // `before` is the buffer's input, if it has one.
  void finish(const general::Input* before) {
    for (std::uint64_t i = 0; i < shape_.count; ++i) {
      if (stated_[i]) continue;
      if (before == nullptr)
        throw std::logic_error(fmt::format("it expects nothing of {}[{}]", shape_.buffer->name, i));
      compare(i, (*before)[i], 0);
    }
  }

  [[nodiscard]] const Deviation& worst() const { return worst_; }
  [[nodiscard]] bool overflows() const { return overflows_; }

 private:
  [[nodiscard]] Exact error_of(const general::Sum& sum, Type type) const {
    const auto room = static_cast<Exact>(1ULL << traits_of(type).precision_bits);
    if (claim_.correctly_rounded || (sum.is_whole() && sum.magnitude() <= room)) return 0;
    // Terms such as the squares of subnormals are too small for the type.
    if (!is_integer(type) && sum.magnitude() < value_of(type, 1)) return sum.magnitude() * 4;
    const std::uint64_t additions =
        std::min(claim_.depth == 0 ? UINT64_MAX : claim_.depth, sum.terms() - 1);
    return sum_bound(type, additions, roundings_) * sum.magnitude();
  }

  void compare(std::uint64_t i, Exact value, Exact bound, Exact tolerance = 0,
               decltype(&deviation_of) judge = deviation_of) {
    require_inside(shape_, i);
    stated_[i] = true;
    if (is_integer(shape_.type) && !(value >= -room_ && value < room_)) overflows_ = true;
    if (overflows_ || worst_.is_wrong()) return;
    Deviation here = judge(shape_.type, bits_at(bytes_.data(), shape_.type, i), value,
                           static_cast<double>(bound), static_cast<double>(tolerance));
    here.index = i;
    worst_ = worse_of(worst_, here);
  }

  const ArrayShape& shape_;
  const std::vector<std::byte>& bytes_;
  int roundings_;
  ErrorClaim claim_;
  double own_bound_;
  Exact room_ = std::exp2l(traits_of(shape_.type).precision_bits);
  std::vector<bool> stated_;
  Deviation worst_;
  bool overflows_ = false;
};

class CheckedArrays final : public general::Arrays {
 public:
  CheckedArrays(const Operation& operation, const Problem& problem,
                std::span<const FilledInput> inputs, std::deque<CheckedOutput>& outputs)
      : operation_(operation), problem_(problem), inputs_(inputs), outputs_(outputs) {}

  [[nodiscard]] const Problem& problem() const override { return problem_; }
  [[nodiscard]] double scalar(std::string_view name) const override {
    return general::named(operation_.scalars, name, "scalar").value;
  }
  [[nodiscard]] const general::Input& input(std::string_view name) const override {
    return inputs_[index_of(name, general::Role::output)];
  }
  general::Output& output(std::string_view name) override {
    return outputs_[index_of(name, general::Role::input)];
  }
  void in_parallel(std::size_t count, const std::function<void(std::size_t)>& task) const override {
    for_each_index(count, task);
  }

 private:
  [[nodiscard]] std::size_t index_of(std::string_view name, general::Role other) const {
    const general::Buffer& buffer = general::named(operation_.buffers, name, "buffer");
    if (buffer.role == other)
      throw std::invalid_argument(fmt::format("the buffer '{}' is only an {}", name,
                                              other == general::Role::input ? "input" : "output"));
    return &buffer - operation_.buffers.data();
  }

  const Operation& operation_;
  const Problem& problem_;
  std::span<const FilledInput> inputs_;
  std::deque<CheckedOutput>& outputs_;
};

}  // namespace

std::vector<ArrayShape> shapes_of(const Operation& operation, Type element,
                                  const Problem& problem) {
  constexpr std::uint64_t beyond_any_memory = 1ULL << 50U;
  return mapped(operation.buffers, [&](const general::Buffer& buffer) {
    return ArrayShape{&buffer, buffer.type != nullptr ? buffer.type(element) : element,
                      std::min(buffer.length != nullptr ? buffer.length(problem) : problem.size,
                               beyond_any_memory)};
  });
}

FilledInput::FilledInput(const ArrayShape& shape, const Problem& problem,
                         const TestInput& test_input, std::uint64_t seed, std::size_t index)
    : shape_(shape), problem_(&problem) {
  const Type type = shape.type == Type::i64 ? Type::i32 : shape.type;
  const bool holds_planted = !is_integer(type) || std::fabs(test_input.planted) <
                                                      std::exp2(traits_of(type).precision_bits);
  // Random integers have 7 bits, so that products and their totals stay in range.
  content_ = {type,
              test_input.pattern,
              test_input.pattern == Pattern::constant ? bits_of(type, test_input.background)
                                                      : random_at(scramble(seed), index),
              test_input.pattern == Pattern::exact ? 1U : 7U,
              places_of(test_input.spot, shape.count, seed),
              bits_of(type, holds_planted ? test_input.planted : 1)};
  usual_value_ = element_value_for(type);
}

std::optional<FillPattern> FilledInput::content() const {
  if (shape_.buffer->value != nullptr || content_.type != shape_.type) return std::nullopt;
  return content_;
}

std::uint64_t FilledInput::bits(std::uint64_t i) const {
  const std::uint64_t usual = element_bits(content_, i);
  if (shape_.buffer->value == nullptr && content_.type == shape_.type) return usual;
  const auto value = value_of<double>(content_.type, usual);
  return bits_of(shape_.type, shape_.buffer->value != nullptr
                                  ? shape_.buffer->value(*problem_, i, value)
                                  : value);
}

Exact FilledInput::operator[](std::uint64_t i) const {
  require_inside(shape_, i);
  return shape_.buffer->value == nullptr ? usual_value_(content_, i)
                                         : value_of(shape_.type, bits(i));
}

ArraysVerdict judge_arrays(const Operation& operation, const Problem& problem, ErrorClaim claim,
                           std::span<const ArrayShape> shapes, std::span<const FilledInput> inputs,
                           std::span<const std::vector<std::byte>> outputs) {
  std::deque<CheckedOutput> checked;
  for (const ArrayShape& shape : shapes)
    checked.emplace_back(shape, outputs[checked.size()], operation.roundings, claim);
  CheckedArrays arrays(operation, problem, inputs, checked);
  general::Sum::last_used() = {};
  operation.reference(arrays);

  ArraysVerdict verdict;
  for (std::size_t index = 0; index < shapes.size(); ++index) {
    if (!shapes[index].is_written()) continue;
    checked[index].finish(shapes[index].is_read() ? &inputs[index] : nullptr);
    verdict.overflows |= checked[index].overflows();
    const Deviation& own = checked[index].worst();
    if (verdict.worst.is_wrong() || !(own.is_wrong() || own.error > verdict.worst.error)) continue;
    verdict.worst = own;
    verdict.buffer = index;
  }
  return verdict;
}

}  // namespace warpgauge
