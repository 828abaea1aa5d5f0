#include "compare/fleet/fleet.hpp"

#include <gmock/gmock.h>

#include <set>

#include "report/anonymize.hpp"
#include "testing/made_up_report.hpp"
#include "testing/simulated_fleet.hpp"
#include "testing/trial_rate.hpp"

namespace warpgauge {
namespace {

using testing::rate;
using testing::trial_count;
using Factor = std::function<double(std::size_t)>;
using Names = std::set<std::string>;

double unchanged(std::size_t /*gpu*/) { return 1; }

Factor only(std::size_t odd, double factor, double others = 1) {
  return [=](std::size_t gpu) { return gpu == odd ? factor : others; };
}

struct Rollout {
  std::vector<Report> base;
  std::vector<Report> next;

  Rollout(std::size_t gpus, Random& random, const Factor& after, const Factor& before = unchanged)
      : base(testing::simulated_fleet(gpus, "1.0", random, before)),
        next(testing::simulated_fleet(gpus, "2.0", random, after)) {}

  [[nodiscard]] FleetComparison compared(const CompareOptions& options = {},
                                         const std::vector<std::string>& hosts = {}) const {
    const auto side = [](const std::vector<Report>& reports) {
      Side whole;
      for (const Report& report : reports) whole.reports.push_back(&report);
      return whole;
    };
    return compare_fleet(side(base), side(next), options, hosts);
  }
};

Names named(const FleetComparison& fleet) {
  Names uuids;
  for (const FleetGpu& gpu : fleet.gpus) {
    if (needs_a_look(gpu)) uuids.insert(gpu.uuid);
  }
  return uuids;
}

TEST(FleetRates, AnUnchangedFleetPassesAndNamesNoGpu) {
  for (const std::size_t gpus : {512, 8, 2}) {
    const auto trial = [&](Random& random) {
      const FleetComparison fleet = Rollout(gpus, random, unchanged).compared();
      return fleet.exit_code == ExitCode::fine && named(fleet).empty();
    };
    const int trials = gpus == 512 ? trial_count(20, 200) : 200;
    EXPECT_GE(rate(fmt::format("{} GPUs pass", gpus), trials, trial), 0.99);
  }
}

TEST(FleetRates, AShiftOfThreePercentIsTheFleetsAndNoGpus) {
  const auto trial = [](Random& random) {
    const FleetComparison fleet = Rollout(512, random, [](std::size_t) { return 1.03; }).compared();
    return fleet.exit_code == ExitCode::regression &&
           fleet.models.front().verdict == Verdict::slower && named(fleet).empty();
  };
  EXPECT_GE(rate("found", trial_count(10, 200), trial), 0.95);
}

TEST(FleetRates, ThreeSlowGpusAreNamedAndNoOthers) {
  const auto trial = [](Random& random) {
    Names slow;
    while (slow.size() < 3) slow.insert(fmt::format("GPU-{}", random.below(512)));
    const auto factor = [&](std::size_t gpu) {
      return slow.contains(fmt::format("GPU-{}", gpu)) ? 1.08 : 1;
    };
    const FleetComparison fleet = Rollout(512, random, factor).compared();
    return fleet.exit_code == ExitCode::regression &&
           fleet.models.front().verdict == Verdict::same && named(fleet) == slow &&
           fleet.gpus[2].verdict == Verdict::slower;
  };
  EXPECT_GE(rate("named exactly", trial_count(10, 200), trial), 0.95);
}

TEST(FleetRates, AnyShareOfSlowGpusIsNamed) {
  Random random(2);
  for (const std::size_t gpus : {2, 3, 4, 8, 33, 512}) {
    for (const std::size_t slow :
         std::set<std::size_t>{1, gpus / 3, gpus / 2, gpus * 3 / 4, gpus - 1, gpus}) {
      for (const double factor : {1.1, 10.0}) {
        if (slow == 0) continue;
        const FleetComparison fleet = Rollout(gpus, random, [&](std::size_t gpu) {
                                        return gpu < slow ? factor : 1;
                                      }).compared();
        SCOPED_TRACE(fmt::format("{} of {} GPUs, by {}", slow, gpus, factor));
        EXPECT_EQ(fleet.exit_code, ExitCode::regression);
        Names expected;
        for (std::size_t gpu = 0; gpu < slow; ++gpu) expected.insert(fmt::format("GPU-{}", gpu));
        const bool model_is_slower = fleet.models.front().verdict == Verdict::slower;
        if (slow == gpus) {  // that is the fleet's slowdown, and needs no list
          EXPECT_TRUE(model_is_slower && !fleet.some_are_spared);
        } else {
          EXPECT_EQ(named(fleet), expected);
          EXPECT_TRUE(!model_is_slower || (2 * slow > gpus && fleet.some_are_spared));
        }
      }
    }
  }
}

class Fleet : public ::testing::Test {
 protected:
  Random random{1};
};

TEST_F(Fleet, OneOfTwoGpusIsNotTheFleet) {
  const FleetComparison fleet = Rollout(2, random, only(1, 1.08)).compared();
  EXPECT_EQ(named(fleet), Names{"GPU-1"});
  EXPECT_EQ(fleet.exit_code, ExitCode::regression);
  EXPECT_EQ(fleet.models.front().counts.at(Verdict::slower), 0U);
}

TEST_F(Fleet, ASlowGpuStandsOutFromASlowerFleet) {
  const FleetComparison fleet = Rollout(16, random, only(5, 1.2, 1.08)).compared();
  EXPECT_EQ(fleet.models.front().verdict, Verdict::slower);
  EXPECT_EQ(named(fleet), Names{"GPU-5"});
}

TEST_F(Fleet, AGpuThatWasAlwaysSlowIsNamedAndIsNoRegression) {
  const FleetComparison fleet = Rollout(16, random, only(5, 1.1), only(5, 1.1)).compared();
  EXPECT_EQ(fleet.exit_code, ExitCode::fine);
  EXPECT_EQ(named(fleet), Names{"GPU-5"});
  EXPECT_NEAR(fleet.gpus.front().base_against_peers.value_or(0), 1.1, 0.02);
  EXPECT_NEAR(fleet.gpus.front().new_against_peers.value_or(0), 1.1, 0.02);
}

TEST_F(Fleet, AGpuThatMissesASpeedUpIsNamedAndIsNoRegression) {
  const FleetComparison fleet = Rollout(16, random, only(5, 1, 0.9)).compared();
  EXPECT_EQ(fleet.verdict, Verdict::faster);
  EXPECT_EQ(named(fleet), Names{"GPU-5"});
}

TEST_F(Fleet, ANodeInOddConditionsIsNamedAndIsNoRegression) {
  Rollout rollout(8, random, unchanged);
  for (Report& report : rollout.next) report.device.power_limit_w = 700;
  rollout.next[1].software.driver = "1.0";
  rollout.next[2].conditions = {{.throttle_reasons = {"heat"}}};
  rollout.next[3].device.power_limit_w = 400;
  EXPECT_EQ(named(rollout.compared()), (Names{"GPU-1", "GPU-2", "GPU-3"}));
  EXPECT_EQ(rollout.compared().exit_code, ExitCode::fine);
}

TEST_F(Fleet, ModelsAreJudgedApart) {
  const auto older = [](std::size_t gpu) { return gpu < 4 ? 1.5 : 1; };
  Rollout rollout(
      16, random, [](std::size_t gpu) { return gpu < 4 ? 1.6 : 1; }, older);
  for (std::size_t gpu = 0; gpu < 4; ++gpu) {
    rollout.base[gpu].device.name = rollout.next[gpu].device.name = "Older simulated GPU";
  }
  const FleetComparison fleet = rollout.compared();
  ASSERT_EQ(fleet.models.size(), 2U);
  EXPECT_EQ(fleet.models[0].verdict, Verdict::slower);
  EXPECT_EQ(fleet.models[1].verdict, Verdict::same);
  EXPECT_EQ(named(fleet), Names{});
}

TEST_F(Fleet, OneWrongResultFailsTheFleetEvenOnANewGpu) {
  Rollout rollout(8, random, unchanged);
  rollout.next[7].cases[0] =
      testing::made_up_failure(rollout.next[7].cases[0].name, Status::wrong_result, "");
  EXPECT_EQ(rollout.compared().exit_code, ExitCode::failure);
  EXPECT_EQ(named(rollout.compared()), Names{"GPU-7"});
  rollout.base.pop_back();
  EXPECT_EQ(rollout.compared().exit_code, ExitCode::failure);
}

TEST_F(Fleet, AMissingGpuLeavesNoVerdictUnlessAllowed) {
  Rollout rollout(8, random, unchanged);
  rollout.next.pop_back();
  EXPECT_EQ(rollout.compared().exit_code, ExitCode::no_verdict);
  EXPECT_EQ(named(rollout.compared()), Names{"GPU-7"});
  EXPECT_EQ(rollout.compared({.allow_missing = true}).exit_code, ExitCode::fine);
  for (Report& report : rollout.next) report.device.uuid += "-replaced";
  EXPECT_EQ(rollout.compared({.allow_missing = true}).exit_code, ExitCode::no_verdict);
}

TEST_F(Fleet, ExpectedHostsMatchWithoutTheirDomainOrAnonymized) {
  Rollout rollout(24, random, unchanged);
  for (std::vector<Report>* side : {&rollout.base, &rollout.next}) {
    for (Report& report : *side) {
      if (report.host == "node0") report.host = "node0.cluster";
      if (report.host == "node1") anonymize(report);
    }
  }
  const FleetComparison fleet = rollout.compared({}, {"node0", "node1", "node2.cluster", "node3"});
  ASSERT_EQ(fleet.missing_hosts.size(), 1U);
  EXPECT_EQ(fleet.missing_hosts.front().host, "node3");
  EXPECT_EQ(fleet.exit_code, ExitCode::no_verdict);
}

}  // namespace
}  // namespace warpgauge
