// The inputs of a general operation, and its reference at work on a kernel's outputs.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "worker/reference/reference.hpp"
#include "worker/reference/values.hpp"

namespace warpgauge {

// One buffer of one case.
struct ArrayShape {
  const general::Buffer* buffer = nullptr;
  Type type = Type::f32;
  std::uint64_t count = 0;

  [[nodiscard]] bool is_read() const { return buffer->role != general::Role::output; }
  [[nodiscard]] bool is_written() const { return buffer->role != general::Role::input; }
  [[nodiscard]] std::uint64_t size_bytes() const { return count * warpgauge::size_bytes(type); }
};

std::vector<ArrayShape> shapes_of(const Operation& operation, Type element, const Problem& problem);

// What every input of a launch holds.
struct TestInput {
  enum class Spot : std::uint8_t { none, few, seeded, last };

  std::string description;
  Pattern pattern = Pattern::constant;
  double background = 0;
  Spot spot = Spot::none;  // where `planted` is
  double planted = 0;
};

class FilledInput final : public general::Input {
 public:
  // `index` is the buffer's place in its operation.
  FilledInput(const ArrayShape& shape, const Problem& problem, const TestInput& test_input,
              std::uint64_t seed, std::size_t index);

  // Nothing unless a device can make it by itself.
  [[nodiscard]] std::optional<FillPattern> content() const;
  [[nodiscard]] std::uint64_t bits(std::uint64_t i) const;

  [[nodiscard]] std::uint64_t size() const override { return shape_.count; }
  Exact operator[](std::uint64_t i) const override;

 private:
  ArrayShape shape_;
  const Problem* problem_;
  FillPattern content_;
  ElementValue usual_value_ = nullptr;
};

struct ArraysVerdict {
  Deviation worst;  // the first that is wrong, or else the one with the largest error
  std::size_t buffer = 0;
  bool overflows = false;  // an integer's right value does not fit its buffer, so there is none
};

// What a kernel says of its own error.
struct ErrorClaim {
  std::uint64_t depth = 0;
  bool correctly_rounded = false;
};

// `inputs` and `outputs` have an entry for each shape; only those of its role are used. Throws
// std::exception for a reference that throws, or that leaves an element out.
ArraysVerdict judge_arrays(const Operation& operation, const Problem& problem, ErrorClaim claim,
                           std::span<const ArrayShape> shapes, std::span<const FilledInput> inputs,
                           std::span<const std::vector<std::byte>> outputs);

}  // namespace warpgauge
