#include "worker/reference/row_inputs.hpp"

#include <fmt/format.h>

#include <array>

namespace warpgauge {
namespace {

constexpr const char* lost_element = "An element may be left out of a sum, or counted twice.";
constexpr const char* lost_eps = "A norm's eps may be missing, or in the wrong place.";
constexpr const char* masked_maximum =
    "While the maximum so far is -infinity, subtracting it gives NaN.";
constexpr const char* cancels =
    "A norm's variance may be taken as E[x^2] - E[x]^2, which cancels, or over padding lanes too.";
constexpr const char* narrow_sum = "A running sum may be kept in 16 bits.";

struct RowWords {
  const char* holds;
  const char* cause;
};

// In the order of HardRow.
constexpr auto hard_row_words = std::to_array<RowWords>({
    {"zeros, but for its last element", lost_element},
    {"zeros, but for its first element", lost_element},
    {"zeros, but for the ends of the first tiles", lost_element},
    {"zeros, but for the starts of the first tiles", lost_element},
    {"zeros, but for the ends of the last whole tiles", lost_element},
    {"zeros, but after the last whole tiles and at the end", lost_element},
    {"large values, up to 2048",
     "An exponential overflows unless the row's maximum is subtracted first, and a square "
     "overflows in f16."},
    {"large negative values", "A maximum may start from 0, or miss a part of the row."},
    {"tiny values, below 0.0005", lost_eps},
    {"small values, below 0.004", lost_eps},
    {"only zeros", lost_eps},
    {"only ones", narrow_sum},
    {"values with a large mean", cancels},
    {"16s, but for a few 32s", cancels},
    {"a long run of -infinity at its start", masked_maximum},
    {"a long run of -infinity at its end", masked_maximum},
    {"-infinity, but for its last element", masked_maximum},
    {"-10000, but for one element",
     "A maximum may miss a part of the row. With so large a mean, a norm's variance may be taken "
     "as E[x^2] - E[x]^2, or over padding lanes."},
    {"one value throughout, which is far below zero",
     "A maximum may start from a constant such as -10000, and not from -infinity."},
    {"rising values", "A sum may not be rescaled when its maximum rises."},
    {"a few 24s, and then ones", narrow_sum},
    {"nearly equal values with a large mean", cancels},
    {"zeros, but for a few elements", lost_element},
});
static_assert(hard_row_words.size() == static_cast<std::size_t>(HardRow::few_decide) + 1);

}  // namespace

std::string explain_row(HardRow row, bool got_nan) {
  const auto [holds, cause] = hard_row_words.at(static_cast<std::size_t>(row));
  if (cause == masked_maximum && !got_nan) return fmt::format("That row holds {}.", holds);
  return fmt::format("That row holds {}. {}", holds, cause);
}

}  // namespace warpgauge
