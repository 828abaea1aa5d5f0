#include "worker/reference/inputs.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

namespace warpgauge {
namespace {

// The widest range in which a partial sum would have to be eight standard deviations out to need
// rounding. Wider is better: a misread element is then less likely to hold the same value.
std::uint32_t exact_range(const Operation& operation, Type type, std::uint64_t size) {
  const double terms = operation.form == Form::sum ? static_cast<double>(size) : 1;
  const double room = std::exp2(2 * traits_of(result_type(operation.form, type)).precision_bits);
  std::uint32_t range = traits_of(type).precision_bits < 16 ? 16 : 4096;  // bf16 holds up to 256
  for (; range > 0; --range) {
    const double element_variance = 49.0 * range * (range + 1) / 3 + 6;
    double sum_variance = terms;
    for (int factor = 0; factor < operation.factors; ++factor) sum_variance *= element_variance;
    if (64 * sum_variance <= room) break;
  }
  return range;
}

// As many bits as leave the result inside its type, whatever the signs.
std::uint32_t random_range(const Operation& operation, Type type, std::uint64_t size) {
  const int bits = type == Type::i8 ? 7 : 31;
  int room = operation.form == Form::elementwise ? bits - 3 : 62;
  if (operation.form == Form::sum) room -= static_cast<int>(std::bit_width(size - 1));
  return static_cast<std::uint32_t>(std::clamp(room / operation.factors, 1, bits));
}

}  // namespace

FillPattern poison(Type type, unsigned mark) {
  return {type, Pattern::constant, (0x7ff0U | mark) * 0x0001000100010001ULL};
}

FillPattern input_pattern(const Operation& operation, Type type, std::uint64_t size,
                          Pattern pattern, std::uint64_t seed, int index) {
  const bool exact = pattern == Pattern::exact;
  const std::uint64_t stream = 2 * static_cast<std::uint64_t>(index) + (exact ? 0 : 1);
  return {type, pattern, random_at(scramble(seed), stream),
          exact ? exact_range(operation, type, size) : random_range(operation, type, size)};
}

}  // namespace warpgauge
