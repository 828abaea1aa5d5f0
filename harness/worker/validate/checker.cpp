#include "worker/validate/checker.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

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

Validation failure_of(const Deviation& deviation, const BufferRegion& output,
                      std::string_view place) {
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

}  // namespace warpgauge
