#include "worker/validate/checker.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/mapped.hpp"
#include "worker/reference/inputs.hpp"
#include "worker/reference/values.hpp"

namespace warpgauge {
namespace {

// With enough digits to tell any two values of the type apart.
std::string number_text(Type type, Exact value) {
  if (is_integer(type)) return fmt::format("{}", static_cast<std::int64_t>(value));
  if (std::isnan(value)) return "NaN";
  return fmt::format("{:.{}g}", static_cast<double>(value), type == Type::f64 ? 17 : 10);
}

}  // namespace

std::unique_ptr<Checker> checker_for(const Trial& trial) {
  if (trial.operation.row != nullptr) return row_checker(trial);
  return trial.operation.buffers.empty() ? short_checker(trial) : general_checker(trial);
}

CaseBuffers prepared_buffers(const Trial& trial, const Checker& checker,
                             const BufferLayout& layout) {
  CaseBuffers buffers(
      trial.device, checker.buffers(),
      {.problem = trial.problem, .plan = trial.plan, .scalars = trial.operation.scalars}, layout);
  if (trial.kernel.prepare)
    trial.device.run([&] { buffers.for_each_scratch(trial.kernel.prepare); });
  return buffers;
}

void let_compile(const Trial& trial, CaseBuffers& buffers, int launches) {
  if (!trial.kernel.compiles) return;
  trial.settings.on_compile(true);
  buffers.reset();
  trial.device.run([&] {
    for (int launch = 0; launch < launches; ++launch) trial.kernel.enqueue(buffers.next_call());
  });
  take_returned(trial, buffers, /*keeps=*/false);
  trial.settings.on_compile(false);
}

void take_returned(const Trial& trial, const CaseBuffers& buffers, bool keeps) {
  if (trial.kernel.returned) buffers.take(trial.kernel.returned(), keeps);
}

std::vector<BufferSpec> specs_of(std::span<const ArrayShape> shapes) {
  return mapped(shapes, [](const ArrayShape& shape) {
    const char* const name = shape.buffer->name;
    return BufferSpec{fmt::format("'{}'", name), name, shape.buffer->role, shape.type, shape.count};
  });
}

std::string place_in(const Trial& trial, const ArrayShape& shape, std::uint64_t index) {
  const char* const name = shape.buffer->name;
  const Axes& axes = trial.result.id->axes;
  const auto axis = std::ranges::find(axes, "cols", &Axes::value_type::first);
  const std::uint64_t cols = axis == axes.end() ? 0 : axis->second;
  if (cols > 0 && shape.count == rowwise::per_cell(trial.problem))
    return fmt::format(" at {}[row {}, column {}]", name, index / cols, index % cols);
  return fmt::format(" at {}[{}{}]", name, shape.buffer->length == rowwise::per_row ? "row " : "",
                     index);
}

// Outputs with no error pass for every variant, whatever its depth.
Validation judge_once(const Trial& trial, const CaseBuffers& buffers, const std::string& input,
                      const std::function<Validation()>& judge) {
  const std::uint64_t hash = buffers.hash_of_outputs();
  const std::uint64_t flawless = std::hash<std::string>()(fmt::format("{} {}", hash, input));
  const std::uint64_t within_bound = random_at(flawless, trial.plan.depth);
  std::vector<AcceptedVector>& accepted =
      trial.references[reference_key(*trial.result.id, trial.kernel.variant)].random.accepted;
  for (const AcceptedVector& known : accepted) {
    if (known.hash == flawless || known.hash == within_bound)
      return {.error = known.error, .bound = known.bound, .hash = hash};
  }
  Validation validation = judge();
  validation.hash = hash;
  if (validation.failure.empty())
    accepted.push_back(
        {validation.error == 0 ? flawless : within_bound, validation.error, validation.bound});
  return validation;
}

void run_reference(const Trial& trial, const Work& work) {
  trial.settings.on_reference(true);
  try {
    work();
  } catch (const std::bad_alloc&) {
    throw DeviceFault(Status::out_of_memory, "The host has too little memory for the reference.");
  } catch (const std::exception& error) {
    throw DeviceFault(Status::launch_error,
                      fmt::format("The fault is in the operation's reference: {}.", error.what()));
  }
  trial.settings.on_reference(false);
}

Validation failure_of(const Deviation& deviation, const BufferRegion& output,
                      std::string_view place) {
  const Type type = output.content.type;
  const std::string expected = number_text(type, deviation.expected);
  if (deviation.bits == element_bits(output.content, 0)) {
    return {.failure = fmt::format("The output was never written{}: expected {}.", place, expected),
            .is_unwritten = true};
  }
  const bool half_written =
      size_bytes(type) == 8 && deviation.bits >> 32U == element_bits(output.content, 0) >> 32U;
  const bool wrapped =
      is_integer(type) &&
      static_cast<std::uint32_t>(deviation.bits ^ bits_of(type, deviation.expected)) == 0;
  const Exact half = value_of(is_integer(type) ? Type::i32 : Type::f32, deviation.bits);
  if (half_written &&
      (wrapped || std::fabs(half - deviation.expected) <= std::fabs(deviation.expected) / 1024)) {
    return {
        .failure = fmt::format(
            "The output got 32 bits{}, where 64 bits were expected. Store the result as {}.", place,
            is_integer(type) ? "std::int64_t, which is Accumulator<T> for i32" : "double"),
        .wrote_too_little = true};
  }
  if (std::isnan(deviation.got)) {
    return {.failure = fmt::format("Got NaN, expected {}{}.", expected, place),
            .is_unexplained_nan = true};
  }
  return {fmt::format("Got {}, expected {}{}: error {}, bound {:.3g}.",
                      number_text(type, deviation.got), expected, place,
                      std::isnan(deviation.error) ? "NaN" : fmt::format("{:.3g}", deviation.error),
                      deviation.bound)};
}

}  // namespace warpgauge
