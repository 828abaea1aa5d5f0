#include "stats/statistics.hpp"

#include <gtest/gtest.h>

#include <numeric>

#include "base/errors.hpp"

namespace warpgauge {
namespace {

TEST(Statistics, MedianMeanAndVariance) {
  EXPECT_EQ(median({3, 1, 2}), 2);
  EXPECT_EQ(median({4, 1, 100, 2}), 3);
  const std::vector<double> values{1, 2, 6};
  EXPECT_EQ(mean(values), 3);
  EXPECT_EQ(variance(values), 7);
}

TEST(Statistics, TheInterpolatedMedianLiesBetweenATimersSteps) {
  EXPECT_DOUBLE_EQ(interpolated_median({4, 5, 4, 4}, 1), 4.25);
  EXPECT_DOUBLE_EQ(interpolated_median({5, 5, 4, 5}, 1), 4.75);
  EXPECT_DOUBLE_EQ(interpolated_median({4, 4, 4, 4, 5, 5, 900}, 1), 4.5);
}

TEST(Statistics, TheInterpolatedMedianIsOtherwiseThePlainOne) {
  for (const std::vector<double>& values :
       {std::vector<double>{7}, {7, 7}, {3, 1, 2}, {4, 1, 3, 2}, {1, 2, 2, 3}, {4, 4, 4, 900}}) {
    EXPECT_DOUBLE_EQ(interpolated_median(values, 1), median(values));
  }
}

// The ranks are those of the sign test's tables at 5% a side.
TEST(Statistics, TheMediansIntervalIsAPairOfRanks) {
  for (const auto& [count, rank] : {std::pair{2, 1}, {5, 1}, {7, 1}, {8, 2}, {20, 6}, {100, 42}}) {
    std::vector<double> values(count);
    std::iota(values.rbegin(), values.rend(), 1);
    const Interval interval = median_interval(values).value_or(Interval{});
    EXPECT_EQ(interval.low, rank) << count;
    EXPECT_EQ(interval.high, count + 1 - rank) << count;
  }
  EXPECT_FALSE(median_interval({1}));
}

TEST(ExitCodes, AFailureComesBeforeARegressionAndThatBeforeNoVerdict) {
  EXPECT_EQ(most_urgent(ExitCode::regression, ExitCode::failure), ExitCode::failure);
  EXPECT_EQ(most_urgent(ExitCode::regression, ExitCode::no_verdict), ExitCode::regression);
  EXPECT_EQ(most_urgent(ExitCode::fine, ExitCode::no_verdict), ExitCode::no_verdict);
  EXPECT_EQ(static_cast<int>(most_urgent(ExitCode::failure, interrupted_by(2))), 130);
}

TEST(Statistics, AStepIsTheCoarsestGridThatMostReadingsAreNear) {
  constexpr std::array steps{2.048, 1.024, 0.064, 0.032};
  EXPECT_EQ(coarsest_grid({5.12, 6.144, 6.112, 7.168, 7.168, 6.624}, steps), 1.024);
  EXPECT_EQ(coarsest_grid({4.096, 6.144, 8.192}, steps), 2.048);
  EXPECT_EQ(coarsest_grid({1.344, 1.377, 1.408, 1.439, 1.472}, steps), 0.032);
  EXPECT_EQ(coarsest_grid({1.35, 1.36, 1.39}, steps), std::nullopt);
}

TEST(Statistics, TheMidmeanMovesLittleWhenOneOfTwoEqualModesGainsAValue) {
  std::vector<double> values(32, 5.0);
  values.resize(64, 7.0);
  values.front() = 0.1;
  values.back() = 1000;
  EXPECT_EQ(midmean(values), 6);
  values.push_back(7);
  EXPECT_NEAR(midmean(values), 6, 0.04);
}

}  // namespace
}  // namespace warpgauge
