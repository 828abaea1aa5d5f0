// What must hold of every verdict, for a comparison, a history and a fleet alike, on seeded times.
#include <gtest/gtest.h>

#include <cmath>

#include <fmt/format.h>
#include "base/mapped.hpp"
#include "compare/fleet/fleet.hpp"
#include "testing/compared.hpp"
#include "testing/made_up_history.hpp"
#include "testing/recorded_noise.hpp"

namespace warpgauge {
namespace {

using Times = std::vector<double>;

// A case's five observations on each side.
struct Sides {
  std::string name;
  Times base_us;
  Times new_us;
};
using Cases = std::vector<Sides>;

Report report_of(const Cases& cases, Times Sides::*side, const std::string& uuid = "GPU-0") {
  Report report = testing::replayed_report(mapped(
      cases, [&](const Sides& each) { return testing::made_up_case(each.name, each.*side); }));
  report.device.uuid = uuid;
  return report;
}

ExitCode by_comparison(const Cases& cases) {
  return testing::compared(report_of(cases, &Sides::base_us), report_of(cases, &Sides::new_us))
      .exit_code;
}

// Each base observation is a run.
ExitCode by_history(const Cases& cases) {
  testing::MadeUpHistory history;
  for (std::size_t run = 0; run < 5; ++run) {
    Cases one = cases;
    for (Sides& each : one) each.base_us = Times(5, each.base_us[run]);
    history.add(report_of(one, &Sides::base_us));
  }
  return history.check(report_of(cases, &Sides::new_us)).exit_code;
}

// Two GPUs of three have the new times.
ExitCode by_fleet(const Cases& cases) {
  const std::vector<Report> base = mapped(std::array{"a", "b", "c"}, [&](const char* uuid) {
    return report_of(cases, &Sides::base_us, uuid);
  });
  const std::vector<Report> next{report_of(cases, &Sides::new_us, "a"), base[1],
                                 report_of(cases, &Sides::new_us, "c")};
  const auto address = [](const Report& report) { return &report; };
  return compare_fleet({"", mapped(base, address)}, {"", mapped(next, address)}, {}).exit_code;
}

class AnyVerdict : public ::testing::TestWithParam<ExitCode (*)(const Cases&)> {
 protected:
  double between(double least, double most) {
    return least * std::pow(most / least, random.unit());
  }

  // Steady to wild, some with two modes and some with an outlier.
  Cases unchanged(std::size_t count) {
    Cases cases;
    while (cases.size() < count) {
      const double time_us = between(2, 500);
      const double spread = between(0.001, 0.3);
      const double odd_share = between(0.001, 0.5);
      const double odd_factor = between(1.03, 5);
      const auto draw = [&](double /*unset*/) {
        return time_us * std::exp(spread * testing::standard_normal(random)) *
               (random.unit() < odd_share ? odd_factor : 1);
      };
      cases.push_back({fmt::format("k{}/{}", random.below(4), random.next()),
                       mapped(Times(5), draw), mapped(Times(5), draw)});
    }
    return cases;
  }

  Random random{7};
};

TEST_P(AnyVerdict, HalfAsSlowAgainFailsHoweverUnevenAndAmongAnyCases) {
  for (int trial = 0; trial < 300; ++trial) {
    Cases cases = unchanged(1);
    const double least_us = 1.5 * std::ranges::max(cases[0].base_us);
    for (double& time_us : cases[0].new_us)
      time_us = least_us * (random.below(2) == 0 ? 1 : between(1, 100));
    ASSERT_EQ(GetParam()(cases), ExitCode::regression) << trial;
    for (Sides& other : unchanged(random.below(40))) cases.push_back(std::move(other));
    ASSERT_EQ(GetParam()(cases), ExitCode::regression) << trial;
  }
}

TEST_P(AnyVerdict, NeitherASlowerNewSideNorAnotherOrderTurnsAFailureIntoAPass) {
  int failures = 0;
  for (int trial = 0; trial < 600; ++trial) {
    Cases cases = unchanged(1 + random.below(12));
    const double factor = between(1.02, 1.4);
    for (double& time_us : cases[0].new_us) time_us *= factor;
    if (GetParam()(cases) != ExitCode::regression) continue;
    ++failures;
    for (int step = 0; step < 6; ++step) {
      random.shuffle(cases);
      ASSERT_EQ(GetParam()(cases), ExitCode::regression) << trial;
      for (Sides& each : cases) each.new_us[random.below(5)] *= between(1, step < 3 ? 1.2 : 20);
      ASSERT_EQ(GetParam()(cases), ExitCode::regression) << trial;
    }
  }
  EXPECT_GT(failures, 100);
}

TEST_P(AnyVerdict, ASplitIsAChangeAndOneOutlierIsNot) {
  const Times steady{100, 100.1, 99.9, 100.2, 99.8};
  EXPECT_EQ(GetParam()({{"x", steady, {100, 130, 131, 100.1, 129}}}), ExitCode::regression);
  EXPECT_EQ(GetParam()({{"x", steady, {100, 300, 99.9, 100.1, 250}}}), ExitCode::regression);
  EXPECT_EQ(GetParam()({{"x", steady, {100, 300, 99.9, 100.1, 100}}}), ExitCode::fine);
  for (const double odd_us : {20, 130, 1000})
    EXPECT_EQ(
        GetParam()({{"x", {100, 100.1, odd_us, 100.2, 99.8}, {110, 110.1, 109.9, 110.2, 109.8}}}),
        ExitCode::regression)
        << odd_us;
}

std::string name_of_way(const ::testing::TestParamInfo<AnyVerdict::ParamType>& way) {
  return std::array{"Comparison", "History", "Fleet"}.at(way.index);
}

INSTANTIATE_TEST_SUITE_P(Each, AnyVerdict, ::testing::Values(by_comparison, by_history, by_fleet),
                         name_of_way);

}  // namespace
}  // namespace warpgauge
