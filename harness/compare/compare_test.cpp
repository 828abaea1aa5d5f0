#include <gmock/gmock.h>

#include <cmath>

#include "base/random.hpp"
#include "plan/case_id.hpp"
#include "testing/compared.hpp"

namespace warpgauge {
namespace {

using testing::compared;
using ::testing::Contains;
using ::testing::HasSubstr;
using testing::made_up_case;
using testing::made_up_failure;
using testing::made_up_report;
using testing::steady_case;

const CaseResult kept = steady_case("kept", 50);

// A simulated timer of 1.024 us steps, which a launch meets at any phase.
CaseResult coarsely_timed(double time_us, Random& random) {
  constexpr double step_us = 1.024;
  CaseResult result = steady_case("x", time_us);
  for (RoundSamples& round : result.rounds) {
    round.samples_us.resize(400);
    for (double& sample_us : round.samples_us)
      sample_us = step_us * std::floor(time_us / step_us + random.unit());
  }
  return result;
}

TEST(Compare, ACoarseTimerNeitherHidesNorMakesAChange) {
  Random random(1);
  const auto judged = [&](double base_us, double new_us) {
    return compared({coarsely_timed(base_us, random)}, {coarsely_timed(new_us, random)}).cases[0];
  };
  // The plain medians are 5.12 on both sides of the first pair, and 9.216 and 10.24 in the second.
  EXPECT_EQ(judged(4.8, 5.4).verdict, Verdict::slower);
  const CaseComparison slight = judged(9.66, 9.8);
  EXPECT_NE(slight.verdict, Verdict::slower);
  EXPECT_NEAR(*slight.new_us, 9.8, 0.05);
}

TEST(Compare, JudgesEachPairOfOutcomes) {
  struct Row {
    std::optional<Status> base;
    std::optional<Status> next;
    Verdict verdict;
    ExitCode code;
  };
  using enum Status;
  const auto side = [](std::optional<Status> status) {
    std::vector<CaseResult> cases{kept};
    if (status)
      cases.push_back(status == ok ? steady_case("x", 9) : made_up_failure("x", *status, "why"));
    return cases;
  };
  for (const Row& row : std::vector<Row>{
           {ok, ok, Verdict::same, ExitCode::fine},
           {ok, wrong_result, Verdict::broken, ExitCode::failure},
           {ok, timeout, Verdict::broken, ExitCode::failure},
           {ok, unsupported, Verdict::broken, ExitCode::failure},
           {crashed, crashed, Verdict::broken, ExitCode::failure},
           {{}, wrong_result, Verdict::broken, ExitCode::failure},
           {ok, not_run, Verdict::missing, ExitCode::no_verdict},
           {ok, {}, Verdict::missing, ExitCode::no_verdict},
           {{}, ok, Verdict::added, ExitCode::fine},
           {crashed, ok, Verdict::not_comparable, ExitCode::fine},
           {unsupported, unsupported, Verdict::not_comparable, ExitCode::fine},
           {out_of_memory, {}, Verdict::not_comparable, ExitCode::fine},
       }) {
    const Comparison comparison = compared(side(row.base), side(row.next));
    SCOPED_TRACE(comparison.cases.back().reason);
    EXPECT_EQ(comparison.cases.back().verdict, row.verdict);
    EXPECT_EQ(comparison.exit_code, row.code);
  }
}

TEST(Compare, AllowMissingDoesNotCoverARunThatStopped) {
  const std::vector base{kept, steady_case("x", 9)};
  const CompareOptions options{.allow_missing = true};
  EXPECT_EQ(compared(base, {kept}, options).exit_code, ExitCode::fine);
  EXPECT_EQ(compared(base, {kept, made_up_failure("x", Status::not_run, "")}, options).exit_code,
            ExitCode::no_verdict);
}

TEST(Compare, BrokenComesBeforeSlowerAndSlowerBeforeMissing) {
  const std::vector base{kept, steady_case("x", 9)};
  const CaseResult slow = steady_case("kept", 60);
  EXPECT_EQ(compared(base, {slow}).exit_code, ExitCode::regression);
  EXPECT_EQ(compared(base, {slow, made_up_failure("x", Status::crashed, "")}).exit_code,
            ExitCode::failure);
}

TEST(Compare, UndecidedCasesFailOnlyWhenStrictAndCanBeFilteredOut) {
  const std::vector cases{kept, made_up_case("noisy", {4, 5, 6, 5, 4})};
  EXPECT_EQ(compared(cases, cases).exit_code, ExitCode::fine);
  EXPECT_EQ(compared(cases, cases, {.strict = true}).exit_code, ExitCode::no_verdict);
  EXPECT_EQ(compared(cases, cases, {.filter = name_filter("kept"), .strict = true}).exit_code,
            ExitCode::fine);
}

TEST(Compare, AFailureInOneReportOfASideIsNeverPooledAway) {
  const Report good = made_up_report({kept});
  const Report bad = made_up_report({made_up_failure("kept", Status::wrong_result, "")});
  const Comparison comparison = compare({"a", {&good}}, {"b", {&good, &bad, &good}}, {});
  EXPECT_EQ(comparison.verdict, Verdict::broken);
  EXPECT_FALSE(comparison.cases.front().new_us);
}

std::vector<CaseResult> sweep(const std::function<double(const CaseId&)>& factor) {
  std::vector<CaseResult> cases;
  for (const char* variant : {"naive", "tree", "cub"}) {
    for (std::uint64_t size = 1U << 20U; size <= 1U << 26U; size *= 4) {
      for (const std::uint64_t block : {128, 256}) {
        const CaseId id{"sum", variant, Type::f32, size, block};
        const double time_us = static_cast<double>(size) / 1e5 * (block == 128 ? 1.04 : 1);
        cases.push_back(steady_case(case_name(id), time_us * factor(id)));
      }
    }
  }
  return cases;
}

double unchanged(const CaseId& /*id*/) { return 1; }

TEST(Findings, OneSlowKernelIsOneFinding) {
  const Comparison comparison =
      compared(sweep(unchanged), sweep([](const CaseId& id) {
                 return id.variant == "tree" && id.size >= 1U << 24U ? 1.1 : 1;
               }));
  ASSERT_EQ(comparison.findings.size(), 1U);
  const Finding& finding = comparison.findings.front();
  EXPECT_EQ(finding.kernel, "sum/tree");
  EXPECT_EQ(finding.scope, "f32 n=2^24..2^26 block=128..256 cold");
  EXPECT_EQ(finding.cases.size(), 4U);
  EXPECT_NEAR(*finding.ratio, 1.1, 1e-9);
  EXPECT_NEAR(comparison.kernel_means.front().ratio, 1.0488, 1e-4);
  EXPECT_TRUE(comparison.best_blocks.empty());
}

TEST(Findings, NamesAChangedBestBlock) {
  const Comparison comparison =
      compared(sweep(unchanged), sweep([](const CaseId& id) {
                 return id.variant == "tree" && id.size == 1U << 24U && id.block == 256 ? 1.3 : 1;
               }));
  ASSERT_EQ(comparison.best_blocks.size(), 1U);
  EXPECT_EQ(comparison.best_blocks[0].problem, "sum/tree/f32/n=16777216/cold");
  EXPECT_EQ(comparison.best_blocks[0].new_block, 128U);
  EXPECT_NEAR(comparison.best_blocks[0].gain, 1.25, 1e-9);
}

TEST(Findings, BitsAreComparedOnlyForDeterministicKernelsAndEqualSeeds) {
  Report base = made_up_report({kept});
  Report next = base;
  base.cases[0].accuracy = {.result_hash = "aa", .deterministic = true};
  next.cases[0].accuracy = {.result_hash = "bb", .deterministic = true};
  EXPECT_EQ(compared(base, next).changed_bits.size(), 1U);
  EXPECT_EQ(compared(base, next).exit_code, ExitCode::fine);
  next.seed = 7;
  EXPECT_TRUE(compared(base, next).changed_bits.empty());
  next.seed = base.seed;
  next.cases[0].accuracy->deterministic = false;
  EXPECT_TRUE(compared(base, next).changed_bits.empty());
}

TEST(Environment, WarnsOnlyWhenMoreThanTheDriverDiffers) {
  Report base = made_up_report({kept});
  base.software.cub = "3.0.1";
  base.conditions = {{.sm_clock_mhz = 1980}};
  Report next = base;
  next.software.driver = "2.0";
  EXPECT_EQ(compared(base, next).differences.size(), 1U);
  EXPECT_TRUE(compared(base, next).warnings.empty());
  next.software.cub = "3.1.0";
  next.conditions = {{.sm_clock_mhz = 1400, .throttle_reasons = {"power cap"}}};
  EXPECT_THAT(compared(base, next).warnings, Contains(HasSubstr("(CUB, SM clock, throttling)")));
}

TEST(Environment, AllowsForARestart) {
  const Report base = made_up_report({steady_case("small", 5)});
  Report next = made_up_report({steady_case("small", 5.12)});
  EXPECT_EQ(compared(base, next).verdict, Verdict::slower);
  next.boot = "another";
  EXPECT_EQ(compared(base, next).verdict, Verdict::undecided);
  EXPECT_EQ(compared(base, next).allowance_reason, "separate machine starts");
}

TEST(Environment, ALibraryOverTheSameKernelModuleIsNoRestart) {
  Report base = made_up_report({steady_case("small", 5)});
  Report next = made_up_report({steady_case("small", 5.12)});
  next.software.driver = "999.1";
  EXPECT_EQ(compared(base, next).verdict, Verdict::undecided);
  base.software.kernel_module = next.software.kernel_module = base.software.driver;
  EXPECT_EQ(compared(base, next).verdict, Verdict::slower);
}

AreaVerdict kernels_across_drivers(const std::vector<CaseResult>& before,
                                   const std::vector<CaseResult>& after) {
  Report next = made_up_report(after);
  next.software.driver = "999.1";
  return compared(made_up_report(before), next).areas.at(static_cast<std::size_t>(Area::kernels));
}

TEST(SignOff, AnAreaWithASuspectIsNotTheSame) {
  const AreaVerdict kernels =
      kernels_across_drivers({steady_case("small", 5), steady_case("large", 500)},
                             {steady_case("small", 5.12), steady_case("large", 500)});
  EXPECT_EQ(kernels.verdict, Verdict::undecided);
  EXPECT_THAT(kernels.worst, HasSubstr("small"));
}

TEST(SignOff, AnAreaThatIsMostlyUndecidedIsNotTheSame) {
  const auto kernels = [](const std::vector<CaseResult>& cases) {
    return kernels_across_drivers(cases, cases);
  };
  // The allowance for a restart leaves short cases undecided.
  const AreaVerdict half = kernels({steady_case("a", 2), steady_case("large", 500)});
  EXPECT_EQ(half.undecided, 1U);
  EXPECT_EQ(half.verdict, Verdict::same);
  const AreaVerdict most =
      kernels({steady_case("a", 2), steady_case("b", 2), steady_case("large", 500)});
  EXPECT_EQ(most.verdict, Verdict::undecided);
  EXPECT_EQ(most.cases_with_verdict, 2U);
}

TEST(Environment, ALaunchCostIsShownAndDecidesOnlyOnTheSameGpu) {
  Report base = made_up_report({kept});
  Report next = base;
  for (const double noise : {0.0, 0.01, -0.01, 0.02, -0.02}) {
    base.conditions.push_back({.launch_cost_us = 2 + noise});
    next.conditions.push_back({.launch_cost_us = 4 + noise});
  }
  EXPECT_EQ(compared(base, next).exit_code, ExitCode::regression);
  next.device.uuid += "-another";
  const Comparison comparison = compared(base, next);
  ASSERT_EQ(comparison.round_overheads.size(), 1U);
  EXPECT_NEAR(comparison.round_overheads[0].change.ratio, 2, 0.01);
  EXPECT_EQ(comparison.exit_code, ExitCode::fine);
}

}  // namespace
}  // namespace warpgauge
