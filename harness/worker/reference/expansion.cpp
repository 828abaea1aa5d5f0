#include "worker/reference/expansion.hpp"

#include <cmath>
#include <limits>
#include <tuple>
#include <utility>

#include "worker/reference/values.hpp"

namespace warpgauge {
namespace {

// The rounded sum, and what the rounding lost.
std::pair<Exact, Exact> two_sum(Exact a, Exact b) {
  const Exact sum = a + b;
  return {sum, std::fabs(a) >= std::fabs(b) ? b - (sum - a) : a - (sum - b)};
}

bool ends_in_zero_bit(Exact value) {
  const int last_place = std::ilogb(value) + 1 - std::numeric_limits<Exact>::digits;
  return std::fmod(std::scalbn(value, -last_place), 2) == 0;
}

}  // namespace

Expansion& Expansion::operator+=(Exact term) {
  if (!std::isfinite(term)) {
    not_finite_ += term;
    return *this;
  }
  std::size_t kept = 0;
  for (const Exact part : parts_) {
    const auto [sum, lost] = two_sum(term, part);
    if (lost != 0) parts_[kept++] = lost;
    term = sum;
  }
  parts_.resize(kept);
  parts_.push_back(term);
  return *this;
}

Expansion& Expansion::operator+=(const Expansion& other) {
  for (const Exact part : other.parts_) *this += part;
  return *this += other.not_finite_;
}

Exact Expansion::rounded_to(Type type) const {
  if (not_finite_ != 0) return not_finite_;
  Exact total = 0;
  Exact lost = 0;
  for (auto part = parts_.rbegin(); part != parts_.rend() && lost == 0; ++part)
    std::tie(total, lost) = two_sum(total, *part);
  // An odd last bit stands for all that was lost, so that the second rounding sees no false tie.
  if (lost != 0 && ends_in_zero_bit(total)) total = std::nextafter(total, lost * INFINITY);
  return value_of(type, bits_of(type, total));
}

}  // namespace warpgauge
