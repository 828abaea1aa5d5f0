#include "health/conditions.hpp"

#include <gmock/gmock.h>

#include "testing/made_up_report.hpp"

namespace warpgauge::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

Report healthy() {
  Report report =
      made_up_report({made_up_case("sum/tuned/f32/n=1000000000/block=auto/cold", {4400})});
  report.software.build_type = "Release";
  report.device.mig = false;
  report.conditions = {{.other_processes = 0}};
  return report;
}

std::vector<std::string> warnings_after(void (*change)(Report&)) {
  Report report = healthy();
  change(report);
  std::vector<std::string> warnings;
  for (const auto& checks : {check_setup(report), check_conditions(report)}) {
    for (const HealthCheck& check : checks) {
      if (check.health != Health::ok) warnings.push_back(check.text);
    }
  }
  return warnings;
}

TEST(Health, EachDisturbanceGivesItsOwnWarning) {
  EXPECT_THAT(warnings_after([](Report&) {}), ElementsAre());
  EXPECT_THAT(warnings_after([](Report& r) { r.software.build_type = "Debug"; }),
              ElementsAre(HasSubstr("debug build")));
  EXPECT_THAT(warnings_after([](Report& r) { r.software.code = "ptx"; }),
              ElementsAre(HasSubstr("from PTX")));
  EXPECT_THAT(warnings_after([](Report& r) { r.device.mig = true; }),
              ElementsAre(HasSubstr("slice")));
  EXPECT_THAT(warnings_after([](Report& r) { r.device.mig.reset(); }),
              ElementsAre(HasSubstr("NVML")));
  EXPECT_THAT(warnings_after([](Report& r) { r.conditions[0].other_processes = 2; }),
              ElementsAre(HasSubstr("2 other processes")));
  EXPECT_THAT(warnings_after([](Report& r) { r.conditions[0].throttle_reasons = {"power cap"}; }),
              ElementsAre(HasSubstr("power cap")));
  EXPECT_THAT(warnings_after([](Report& r) { r.cases[0].rounds[0].throttled = true; }),
              ElementsAre(HasSubstr("1 case are kept")));
  EXPECT_THAT(warnings_after([](Report& r) { r.cases[0].rounds[0].gated = false; }),
              ElementsAre(HasSubstr("Host delay")));
}

TEST(Health, AVariableCountsOnlyWhenItIsOn) {
  const auto blocking = [](const char* value) {
    return check_environment([&](std::string_view name) {
             return name == "CUDA_LAUNCH_BLOCKING" ? value : nullptr;
           })
        .health;
  };
  EXPECT_EQ(blocking("1"), Health::warning);
  EXPECT_EQ(blocking("0"), Health::ok);
  EXPECT_EQ(blocking(nullptr), Health::ok);
}

}  // namespace
}  // namespace warpgauge::testing
