#include "measure/forms/validate.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "reference/inputs.hpp"
#include "reference/values.hpp"

namespace warpgauge::inline measure {
namespace {

// With enough digits to tell any two values of the type apart.
std::string number_text(Type type, Exact value) {
  if (is_integer(type)) return fmt::format("{}", static_cast<std::int64_t>(value));
  if (std::isnan(value)) return "NaN";
  return fmt::format("{:.{}g}", static_cast<double>(value), type == Type::f64 ? 17 : 10);
}

Validation validate_single(const Workspace& workspace, const Workload& workload,
                           const Expected& expected, std::uint64_t depth) {
  const std::vector<std::uint64_t> results = workspace.single_results();
  Validation validation{.bound = error_bound(workload, expected, depth),
                        .hash = element_hash(results.at(0), 0)};
  for (std::size_t launch = 0; launch < results.size(); ++launch) {
    const Deviation deviation = deviation_of(workspace.output().content.type, results[launch],
                                             expected.value(), validation.bound);
    if (deviation.is_wrong()) {
      const std::string place =
          results.size() > 1 ? fmt::format(" in launch {} of {}", launch + 1, results.size()) : "";
      return failure_of(deviation, workspace.output(), place);
    }
    validation.error = std::max(validation.error, deviation.error);
    if (results[launch] != results[0]) validation.same_every_launch = false;
  }
  return validation;
}

// On the CPU, a piece at a time.
Validation compare_vector(Device& device, const Stretch& output, const Workload& workload,
                          std::uint64_t hash) {
  const Type type = workload.type;
  constexpr std::uint64_t piece_length = 1U << 22U;
  std::vector<std::byte> piece(std::min(piece_length, output.count) * size_bytes(type));
  Deviation worst;
  for (std::uint64_t first = 0; first < output.count && !worst.is_wrong(); first += piece_length) {
    const std::uint64_t count = std::min(piece_length, output.count - first);
    device.copy(piece.data(), output.data + first * size_bytes(type), count * size_bytes(type));
    worst = worse_of(worst, compare_elements(workload, first, piece.data(), count));
  }
  if (!worst.is_wrong()) return {.error = worst.error, .bound = worst.bound, .hash = hash};
  return failure_of(worst, output, fmt::format(" at index {}", worst.index));
}

// The hash spares the comparison for the correctly rounded vector, and for one that passed before.
Validation validate_vector(Device& device, const Stretch& output, const Workload& workload,
                           Standard& standard, const std::function<void(bool)>& on_cpu_work) {
  const std::uint64_t hash = device.hash(output.data, workload.type, output.count);
  const bool states_error =
      workload.operation->roundings != 0 && workload.pattern == Pattern::random;
  if (hash == standard.expected.hash && !states_error) return {.hash = hash};
  const auto known = std::ranges::find(standard.accepted, hash, &AcceptedVector::hash);
  if (known != standard.accepted.end()) {
    return {.error = known->error, .bound = known->bound, .hash = hash};
  }
  on_cpu_work(true);
  Validation validation = compare_vector(device, output, workload, hash);
  on_cpu_work(false);
  if (validation.failure.empty()) {
    standard.accepted.push_back({hash, validation.error, validation.bound});
  }
  return validation;
}

}  // namespace

Validation failure_of(const Deviation& deviation, const Stretch& output, std::string_view place) {
  const Type type = output.content.type;
  const std::string expected = number_text(type, deviation.expected);
  if (deviation.bits == element_bits(output.content, 0)) {
    return {fmt::format("The output was never written{}: expected {}.", place, expected)};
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
    return {fmt::format(
        "Got NaN, expected {}{}. The kernel may read out of bounds, or what nothing has written.",
        expected, place)};
  }
  return {fmt::format("Got {}, expected {}{}: error {}, bound {:.3g}.",
                      number_text(type, deviation.got), expected, place,
                      std::isnan(deviation.error) ? "NaN" : fmt::format("{:.3g}", deviation.error),
                      deviation.bound)};
}

Validation validate(Device& device, const Workspace& workspace, const Workload& workload,
                    Standard& standard, std::uint64_t depth,
                    const std::function<void(bool)>& on_cpu_work) {
  if (const std::optional<std::string> damage = workspace.find_damage()) {
    return {.failure = *damage, .wrote_astray = true};
  }
  if (workload.operation->form == Form::elementwise) {
    return validate_vector(device, workspace.output(), workload, standard, on_cpu_work);
  }
  return validate_single(workspace, workload, standard.expected, depth);
}

}  // namespace warpgauge::inline measure
