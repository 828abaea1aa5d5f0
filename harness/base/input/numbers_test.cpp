#include "base/input/numbers.hpp"

#include <gmock/gmock.h>

#include "base/errors.hpp"

namespace warpgauge {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::ThrowsMessage;

TEST(Numbers, ReadsEverySpellingOfACount) {
  const std::vector<std::pair<const char*, std::uint64_t>> counts{
      {"1000003", 1'000'003},
      {"2^20", 1U << 20U},
      {"1e6", 1'000'000},
      {"1.1E+6", 1'100'000},
      {"16Mi", 16U << 20U},
      {"1.5Ki", 1536},
      {"4k", 4000},
      {" 2^31-1 ", 2'147'483'647},
      {"2^32+1", 4'294'967'297},
      {"18446744073709551615", UINT64_MAX}};
  for (const auto& [text, value] : counts) EXPECT_EQ(parse_count(text, "--sizes"), value) << text;
}

TEST(Numbers, RefusesWhatIsNoCountAndNamesTheOption) {
  for (const char* text : {"", "abc", "-1", "1.5", "1e", "1e-3", "2^", "^2", "0xg", "1 000",
                           "1.2345e2", "16MiB", "0e99999"}) {
    EXPECT_THAT([&] { parse_count(text, "--sizes"); },
                ThrowsMessage<InputError>(HasSubstr("--sizes: '")))
        << text;
  }
  for (const char* text : {"2^64", "18446744073709551616", "1e99999", "9^99999"}) {
    EXPECT_THAT([&] { parse_count(text, "--sizes"); },
                ThrowsMessage<InputError>(HasSubstr("too large")))
        << text;
  }
  EXPECT_THAT([] { parse_count("0", "--sizes", 1); },
              ThrowsMessage<InputError>(HasSubstr("too small")));
}

TEST(Numbers, RangesDoubleAndRepeatsAreDropped) {
  EXPECT_THAT(parse_counts("2^3..2^5, 16, 3..13", "--sizes", 1, UINT64_MAX),
              ElementsAre(8, 16, 32, 3, 6, 12));
  EXPECT_EQ(parse_counts("1..2^64-1", "--sizes", 1, UINT64_MAX).size(), 64U);
  EXPECT_THAT([] { parse_counts("8..4", "--sizes", 1, 99); },
              ThrowsMessage<InputError>(HasSubstr("backwards")));
  EXPECT_THAT([] { parse_counts("1,,2", "--sizes", 1, 99); },
              ThrowsMessage<InputError>(HasSubstr("empty entry")));
}

TEST(Numbers, ARealIsFiniteAndInRange) {
  EXPECT_EQ(parse_real("0.5", "--timeout", 0, 1), 0.5);
  for (const char* text : {"nan", "inf", "1s", "", "2"})
    EXPECT_THROW(parse_real(text, "--timeout", 0, 1), InputError) << text;
}

TEST(Numbers, AreReadAsProgrammersWriteThem) {
  for (const char* text : {"0x20000", "131,072", "131_072", "131'072", "2**17"})
    EXPECT_EQ(parse_counts(text, "--sizes", 1, UINT64_MAX), std::vector<std::uint64_t>{131072})
        << text;
  EXPECT_EQ(parse_counts("128,256", "--sizes", 1, UINT64_MAX).size(), 2U);
  EXPECT_THROW(parse_counts("1,024,2,048", "--sizes", 1, UINT64_MAX), InputError);
}

}  // namespace
}  // namespace warpgauge
