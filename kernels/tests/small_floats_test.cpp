#include "warpgauge/small_floats.hpp"

#include <gtest/gtest.h>

#include <cmath>

namespace warpgauge {
namespace {

template <typename Small>
float value_with_bits(unsigned bits) {
  return std::bit_cast<Small>(static_cast<std::uint16_t>(bits));
}

// Every finite value comes back, and the point between two neighbours goes to the even one.
template <typename Small>
void expect_round_to_nearest_even(unsigned infinity_bits) {
  for (unsigned bits = 0; bits + 1 < infinity_bits; ++bits) {
    const float low = value_with_bits<Small>(bits);
    const float middle = low + (value_with_bits<Small>(bits + 1) - low) / 2;
    ASSERT_EQ(Small(low).bits, bits);
    ASSERT_EQ(Small(-low).bits, bits | 0x8000U);
    ASSERT_EQ(Small(std::nextafter(middle, 0.0F)).bits, bits);
    ASSERT_EQ(Small(middle).bits, bits + bits % 2);
    ASSERT_EQ(Small(std::nextafter(middle, INFINITY)).bits, bits + 1);
  }
  EXPECT_EQ(Small(INFINITY).bits, infinity_bits);
  EXPECT_TRUE(std::isnan(static_cast<float>(Small(NAN))));
}

TEST(SmallFloats, HalfRoundsToNearestEven) {
  expect_round_to_nearest_even<Half>(0x7c00);
  EXPECT_EQ(value_with_bits<Half>(0x3c00), 1.0F);
  EXPECT_EQ(value_with_bits<Half>(0x7bff), 65504.0F);
  EXPECT_EQ(value_with_bits<Half>(1), 0x1p-24F);
  EXPECT_EQ(Half(65520.0F).bits, 0x7c00);
}

TEST(SmallFloats, BFloat16RoundsToNearestEven) {
  expect_round_to_nearest_even<BFloat16>(0x7f80);
  EXPECT_EQ(value_with_bits<BFloat16>(0xc040), -3.0F);
}

}  // namespace
}  // namespace warpgauge
