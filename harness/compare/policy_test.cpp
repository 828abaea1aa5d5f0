#include "compare/policy.hpp"

#include <gmock/gmock.h>

#include "testing/compared.hpp"
#include "testing/sandbox.hpp"

namespace warpgauge {
namespace {

using testing::compared;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using testing::steady_case;

Policy policy_of(const std::string& text, const char* today = "2026-03-01") {
  const testing::Sandbox sandbox;
  sandbox.write("policy.json", text);
  return load_policy(sandbox.path("policy.json"), today);
}

constexpr const char* muting =
    R"({"mutes": [{"cases": "^a", "reason": "known", "until": "2026-03-01"}]})";

TEST(Policy, TheLastMatchingThresholdWins) {
  const Policy policy = policy_of(R"({"format_version": 1, "threshold_percent": 3, "thresholds": [
      {"cases": "^sum/", "percent": 5}, {"cases": "/hot$", "percent": 10}]})");
  EXPECT_DOUBLE_EQ(threshold_for(policy, "dot/cold"), 0.03);
  EXPECT_DOUBLE_EQ(threshold_for(policy, "sum/cold"), 0.05);
  EXPECT_DOUBLE_EQ(threshold_for(policy, "sum/hot"), 0.10);
  EXPECT_EQ(
      compared({steady_case("sum/hot", 100)}, {steady_case("sum/hot", 108)}, {policy}).verdict,
      Verdict::same);
}

TEST(Policy, AMuteHoldsThroughItsLastDay) {
  const auto on = [](const char* day) {
    return compared({steady_case("a", 100)}, {steady_case("a", 120)}, {policy_of(muting, day)});
  };
  EXPECT_EQ(on("2026-03-01").exit_code, ExitCode::fine);
  EXPECT_EQ(on("2026-03-01").cases[0].verdict, Verdict::slower);
  EXPECT_EQ(on("2026-03-02").exit_code, ExitCode::regression);
  EXPECT_THAT(on("2026-03-02").warnings, ElementsAre(HasSubstr("expired after 2026-03-01")));
}

TEST(Policy, AMuteNeverHidesAWrongResult) {
  const CaseResult wrong = testing::made_up_failure("a", Status::wrong_result, "");
  EXPECT_EQ(compared({steady_case("a", 100)}, {wrong}, {policy_of(muting)}).exit_code,
            ExitCode::failure);
}

TEST(Policy, APatternThatMatchesNothingIsReported) {
  EXPECT_THAT(policy_warnings(policy_of(muting), {"b"}),
              ElementsAre(HasSubstr("'^a' matches no case")));
  EXPECT_TRUE(policy_warnings(policy_of(muting), {"b", "a"}).empty());
}

TEST(Policy, NamesThePlaceAndCauseOfAMistake) {
  for (const auto& [text, message] : std::vector<std::pair<std::string, std::string>>{
           {R"({"treshold": 1})", "unknown key 'treshold'"},
           {R"({"format_version": 2})", "version 2"},
           {R"([])", "expected an object"},
           {R"({"threshold_percent": -1})", "threshold_percent: expected a percentage"},
           {R"({"thresholds": {}})", "thresholds: expected an array"},
           {R"({"thresholds": [{"cases": "(", "percent": 1}]})",
            "thresholds[0]: cases: '(' is not"},
           {R"({"thresholds": [{"cases": "a", "pct": 1}]})", "thresholds[0]: unknown key 'pct'"},
           {R"({"mutes": [{"cases": "a", "reason": "r"}]})", "mutes[0].until: missing"},
           {R"({"mutes": [{"cases": "a", "reason": " ", "until": "2026-01-01"}]})",
            "reason: is empty"},
           {R"({"mutes": [{"cases": "a", "reason": "r", "until": "2026-02-30"}]})",
            "is not a date"},
       }) {
    const std::string& policy = text;
    EXPECT_THAT([&] { policy_of(policy); },
                ::testing::ThrowsMessage<InputError>(HasSubstr(message)));
  }
}

}  // namespace
}  // namespace warpgauge
