// The inputs of a row operation. An element follows from its distinct row and its column alone, so
// the CPU works out a few rows while the GPU fills a whole matrix.
#pragma once

#include <cmath>
#include <string>

#include "worker/reference/inputs.hpp"

namespace warpgauge {

// Rows on which a flaw decides the result, where the bounds are too wide to show it otherwise.
enum class HardRow : std::uint8_t {
  last_decides,
  first_decides,
  ends_of_tiles,
  starts_of_tiles,
  ends_of_last_tiles,
  starts_of_last_tiles,
  large,
  large_negative,
  tiny,
  small,
  zeros,
  ones,
  large_mean,
  few_off_the_mean,
  masked_start,
  masked_end,
  masked_but_last,
  finite_mask,
  wholly_masked,
  rising,
  large_then_small,
  nearly_constant,
  few_decide,
};

// The last two kinds depend on chance, and take turns to fill the rest.
inline constexpr std::uint64_t hard_row_count = 37;

WARPGAUGE_HOST_DEVICE constexpr HardRow hard_row(std::uint64_t id) {
  constexpr auto first_repeated = static_cast<std::uint64_t>(HardRow::nearly_constant);
  return static_cast<HardRow>(id < first_repeated ? id : first_repeated + id % 2);
}

// What the row holds, and the flaw that a wrong result for it usually shows.
std::string explain_row(HardRow row, bool got_nan);

// Cut towards zero. The value is zero, an infinity or in the type's normal range; an integer is
// held to 7 bits.
WARPGAUGE_HOST_DEVICE inline std::uint64_t truncated_bits(Type type, float value) {
  const TypeTraits traits = traits_of(type);
  const std::uint64_t all = ~0ULL >> (64 - 8 * traits.size_bytes);
  if (is_integer(type))
    return all & static_cast<std::int64_t>(value > 127 ? 127 : value < -127 ? -127 : value);
  if (value == 0) return 0;
  const float size = value < 0 ? -value : value;
  std::uint32_t bits = 0;
  memcpy(&bits, &size, sizeof bits);
  std::int64_t steps = (std::int64_t{bits} - 0x3f800000) * (std::int64_t{1} << 29U);  // a double's
  if (size == HUGE_VALF) steps = std::int64_t{1} << (51 + traits.exponent_bits);
  return float_bits(traits, value < 0, steps >> (53 - traits.precision_bits));
}

// One element, and the ways to give it a value.
class RowElement {
 public:
  WARPGAUGE_HOST_DEVICE RowElement(const FillPattern& content, std::uint64_t id, std::uint64_t col)
      : type_(content.type),
        cols_(content.rows.cols),
        id_(id),
        col_(col),
        key_(random_at(content.key, id)) {}

  // With every bit in use, up to 2^exponent in size. `sign` is 0 for mostly positive values, and 1
  // for mostly negative ones; 2 and 3 allow no exception.
  [[nodiscard]] WARPGAUGE_HOST_DEVICE std::uint64_t scaled(int exponent, unsigned sign) const {
    const bool negative = (sign % 2 == 1) != (sign < 2 && noise() >> 61U == 0);
    if (is_integer(type_))
      return of(static_cast<float>(64 + noise() % 64) * (negative ? -1.F : 1.F));
    const std::int64_t choices = std::int64_t{1} << traits_of(type_).precision_bits;
    const auto steps = static_cast<std::int64_t>(noise() & (choices - 1));
    return float_bits(traits_of(type_), negative, steps - choices + exponent * choices / 2);
  }

  // Neighbouring rows differ in scale and in mean.
  [[nodiscard]] WARPGAUGE_HOST_DEVICE std::uint64_t random() const {
    return scaled(static_cast<int>((id_ + 3) % 5) - 1, (id_ + 2) % 3);
  }

  [[nodiscard]] WARPGAUGE_HOST_DEVICE std::uint64_t whole_number() const {
    return of(static_cast<float>(exact_value(noise(), 1)));
  }

  // As a weight, its first element keeps a tie a tie.
  [[nodiscard]] WARPGAUGE_HOST_DEVICE std::uint64_t wide_range() const {
    return col_ == 0 ? of(1) : scaled(2 - static_cast<int>((noise() >> 54U) % 12), 0);
  }

  [[nodiscard]] WARPGAUGE_HOST_DEVICE std::uint64_t hard() const;
  [[nodiscard]] WARPGAUGE_HOST_DEVICE std::uint64_t order_sensitive() const;

 private:
  [[nodiscard]] WARPGAUGE_HOST_DEVICE std::uint64_t noise() const { return random_at(key_, col_); }
  [[nodiscard]] WARPGAUGE_HOST_DEVICE std::uint64_t of(float value) const {
    return truncated_bits(type_, value);
  }
  [[nodiscard]] WARPGAUGE_HOST_DEVICE std::uint64_t near_a_tie() const;
  // At about `count` places, and at least one. Every input of an operation has the same ones.
  [[nodiscard]] WARPGAUGE_HOST_DEVICE bool is_among(std::uint64_t count) const {
    const std::uint64_t key = random_at(cols_, id_);
    return col_ == key % cols_ || random_at(key, col_) % cols_ + 1 < count;
  }
  // Whether the last whole tile of some power of two ends before this column.
  [[nodiscard]] WARPGAUGE_HOST_DEVICE bool ends_last_tile(std::uint64_t col) const {
    return cols_ - col < (col & (0 - col));
  }

  Type type_;
  std::uint64_t cols_;
  std::uint64_t id_;
  std::uint64_t col_;
  std::uint64_t key_;
};

WARPGAUGE_HOST_DEVICE inline std::uint64_t RowElement::hard() const {
  // Beside zeros this decides a sum, a sum of squares and a sum of exponentials. Its bits
  // alternate, so that a narrower type changes it.
  const auto decides = [&](bool here) { return of(here ? 128.F / 3 : 0); };
  const auto masked = [&](bool here, float mask) { return here ? of(mask) : scaled(2, 0); };
  // Whole numbers that use all of the type's precision, or of f16's.
  const std::uint64_t lowest = traits_of(type_).precision_bits < 11 ? 128 : 1024;
  const std::uint64_t whole = lowest + lowest / 4 + key_ % (lowest / 2);
  const auto level = static_cast<float>(whole);
  const auto eighths = [&] { return 1 + 255 * col_ / cols_; };
  // clang-format off
  switch (hard_row(id_)) {
    case HardRow::last_decides:         return decides(col_ + 1 == cols_);
    case HardRow::first_decides:        return decides(col_ == 0);
    case HardRow::ends_of_tiles:        return decides((col_ & (col_ + 1)) == 0);
    case HardRow::starts_of_tiles:      return decides((col_ & (col_ - 1)) == 0);
    case HardRow::ends_of_last_tiles:   return decides(ends_last_tile(col_ + 1));
    case HardRow::starts_of_last_tiles: return decides(ends_last_tile(col_) || col_ + 1 == cols_);
    case HardRow::large:                return is_among(1) ? of(2048) : scaled(10, 0);
    case HardRow::large_negative:       return is_among(1) ? of(-256) : scaled(12, 3);
    case HardRow::tiny:                 return scaled(-11, 0);
    case HardRow::small:                return scaled(-8, 0);
    case HardRow::zeros:                return 0;
    case HardRow::ones:                 return of(1);
    case HardRow::large_mean:           return of(level + static_cast<float>(noise() % 9) - 4);
    case HardRow::few_off_the_mean:     return of(is_among(16) ? 32 : 16);
    case HardRow::masked_start:         return masked(col_ < cols_ - ceil_div(cols_, 8), -HUGE_VALF);
    case HardRow::masked_end:           return masked(col_ > cols_ / 3, -HUGE_VALF);
    case HardRow::masked_but_last:      return masked(col_ + 1 < cols_, -HUGE_VALF);
    case HardRow::finite_mask:          return masked(!is_among(1), -10'000);
    case HardRow::wholly_masked:        return of(type_ == Type::f16 ? -0x1p14F : -0x1p17F);
    case HardRow::rising:               return of(static_cast<float>(eighths()) / 8);
    case HardRow::large_then_small:     return of(col_ <= cols_ / 256 ? 24 : 1);
    case HardRow::nearly_constant:      return of(is_among(id_ / 2 % 4) ? level + 1 : level);
    case HardRow::few_decide:           return decides(is_among(16));
  }
  // clang-format on
  return 0;
}

// The row's root mean square is tuned so that normalising its first element lands within a few ulps
// of a tie between two stored values. Which way that rounds then follows the sum's last bit. Its
// elements come in pairs that cancel, so that the same holds around the mean.
WARPGAUGE_HOST_DEVICE inline std::uint64_t RowElement::near_a_tie() const {
  constexpr std::uint64_t tuning_pairs = 5;
  constexpr std::uint64_t period = 127;  // of the other pairs, so that their sum is quick to find
  const auto usual = [&](std::uint64_t pair) {
    const std::uint64_t own = random_at(key_, pair % period);
    return static_cast<float>(128 + own % 128) * static_cast<float>(1U << (own >> 61U)) / 128;
  };
  const float sign = col_ % 2 == 0 ? 1 : -1;
  const std::uint64_t pair = col_ / 2;
  if (pair == cols_ / 2) return 0;
  if (pair == 0 || pair > tuning_pairs) return of(sign * (pair == 0 ? 64 : usual(pair)));

  double squares = 64 * 64;
  for (std::uint64_t other = tuning_pairs + 1; other <= tuning_pairs + period && other < cols_ / 2;
       ++other)
    squares +=
        static_cast<double>(ceil_div(cols_ / 2 - other, period)) * usual(other) * usual(other);
  const double half_count = static_cast<double>(cols_) / 2;
  const double scale = sqrt(half_count / squares);
  const double half_step =
      ldexp(1.0, ilogb(scale) - static_cast<int>(traits_of(type_).precision_bits));
  const double tie = (2 * floor(scale / half_step / 2) - 1) * half_step;
  const double nudge = 1 + ldexp(static_cast<double>(key_ % 33) - 16, -25);
  double rest = half_count / (tie * tie) * nudge - squares;
  // Each tuning pair takes as much of the rest as 8 bits allow.
  double value = 0;
  for (std::uint64_t taken = 0; taken < pair; ++taken) {
    rest -= value * value;
    if (rest < 0x1p-26) return 0;
    const int exponent = ilogb(sqrt(rest)) - 7;
    value = ldexp(floor(ldexp(sqrt(rest), -exponent)), exponent);
  }
  return of(sign * static_cast<float>(value));
}

// Most orders of addition give sums within an ulp of each other, which a 16-bit result hides. A
// term below half an ulp of the sum so far is lost whole, though. So the first two kinds of row
// start with a large term, and go on with ones that are just that small: as squares, and as
// exponentials. A few of middle size give each row a sum of its own.
WARPGAUGE_HOST_DEVICE inline std::uint64_t RowElement::order_sensitive() const {
  const auto fraction = static_cast<float>(noise() % 128) / 128;
  const std::uint64_t kind = id_ % 6;
  if (kind == 0) {
    if (col_ == 0) return of(64 + 16 * fraction);
    return col_ < 4 ? scaled(4, 0) : of((1 + fraction) / 128);
  }
  if (kind == 1) {
    if (col_ == 0) return of(17.75);
    return col_ < 16 ? of(10 + 5 * fraction) : scaled(-static_cast<int>(noise() >> 62U), 0);
  }
  if (kind == 2) {
    // The two halves cancel, so the row's sum is nothing but its rounding errors.
    RowElement mirrored = *this;
    if (2 * col_ >= cols_) mirrored.col_ = cols_ - 1 - col_;
    return mirrored.scaled(6 - static_cast<int>((mirrored.noise() >> 54U) % 18),
                           2 * col_ >= cols_ ? 1 : 0);
  }
  return kind == 3 ? wide_range() : near_a_tie();
}

// Of distinct row number `id`.
[[gnu::flatten]] WARPGAUGE_HOST_DEVICE inline std::uint64_t row_bits(const FillPattern& content,
                                                                     std::uint64_t id,
                                                                     std::uint64_t col) {
  const RowElement element(content, id, col);
  const std::uint64_t cols = content.rows.cols;
  switch (content.rows.set) {
    case RowSet::whole_numbers:
      return element.whole_number();
    case RowSet::random:
      return element.random();
    case RowSet::hard:
      return element.hard();
    case RowSet::order_sensitive:
      return element.order_sensitive();
    case RowSet::wide_range:
      return element.wide_range();
    case RowSet::weights:
      return element.scaled(1, 0);
    case RowSet::planted:
      return col == (id == 0   ? 0
                     : id == 1 ? cols / 3
                     : id == 2 ? cols
                               : cols - 1)
                 ? content.planted_bits
                 : content.key;
    case RowSet::none:
      break;
  }
  return 0;
}

// Element `i` of any buffer.
WARPGAUGE_HOST_DEVICE inline std::uint64_t buffer_bits(const FillPattern& content,
                                                       std::uint64_t i) {
  const RowLayout& rows = content.rows;
  if (rows.set == RowSet::none) return element_bits(content, i);
  return row_bits(content, rows.first + rows.distinct_of(i / rows.cols), i % rows.cols);
}

}  // namespace warpgauge
