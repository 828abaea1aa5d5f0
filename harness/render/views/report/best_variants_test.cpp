#include "render/views/report/view.hpp"

#include <gmock/gmock.h>

#include <algorithm>

#include "base/text.hpp"
#include "testing/made_up_report.hpp"

namespace warpgauge::testing {
namespace {

using ::testing::ContainsRegex;
using ::testing::HasSubstr;

TEST(SummaryText, ShowsEachVariantsBestBlockAndItsRatioToCubWithinRounds) {
  // The rounds' ratios are 0.5, 0.5 and 1; the ratio of the medians would be 0.8.
  const Report report =
      made_up_report({made_up_case("sum/tree/f32/n=1000000/block=64/cold", {40, 40, 40}),
                      made_up_case("sum/tree/f32/n=1000000/block=128/cold", {10, 16, 10}),
                      made_up_case("sum/cub/f32/n=1000000/block=auto/cold", {5, 8, 10})});
  EXPECT_THAT(brief_report_text(summarize(report)),
              ContainsRegex("tree .128.[^$]*sum  1000000 +400 +40% 0.50 +500 +50%\n"));
  EXPECT_THAT(brief_report_text(summarize(report)), ContainsRegex("block=64/cold +40.00 µs"));
}

TEST(SummaryText, TheRatioToCubIsToItsFastestModeAtEachSize) {
  const Report report =
      made_up_report({made_up_case("sum/tuned/f32/n=16/block=auto/cold", {2}),
                      made_up_case("sum/tuned/f32/n=32/block=auto/cold", {2}),
                      made_up_case("sum/cub/f32/n=16/block=auto/cold", {3}),
                      made_up_case("sum/cub/f32/n=32/block=auto/cold", {8}),
                      made_up_case("sum/cub-atomic/f32/n=16/block=auto/cold", {4}),
                      made_up_case("sum/cub-atomic/f32/n=32/block=auto/cold", {5})});
  EXPECT_EQ(summarize(report).cases[0].figures->speedup, 1.5);
  EXPECT_EQ(summarize(report).cases[1].figures->speedup, 2.5);
  const CaseFigures chosen = *summarize(report, nullptr, "cub").cases[1].figures;
  EXPECT_EQ(chosen.speedup, 4);
  EXPECT_EQ(chosen.speedup_over_cub, 2.5);
}

TEST(SummaryText, AnAxisRisesByValue) {
  const Report report =
      made_up_report({made_up_case("rowsum/tuned/f32/n=4096/cols=128/block=auto/cold", {2}),
                      made_up_case("rowsum/tuned/f32/n=4096/cols=8/block=auto/cold", {2})});
  const Summary summary = summarize(report);
  EXPECT_EQ(summary.rows.at(0).size_text, "512×8");
  EXPECT_EQ(summary.rows.at(1).size_text, "32×128");
}

TEST(SummaryText, SaysAPlansNoteOnceAndOnlyBesideATime) {
  Report report = made_up_report(
      {made_up_case("sum/tuned/f32/n=16/block=auto/cold", {1}),
       made_up_case("sum/tuned/f32/n=32/block=auto/cold", {1}),
       made_up_failure("sum/tree/f32/n=32/block=2048/cold", Status::unsupported, "Too many.")});
  report.cases[0].note = report.cases[1].note = "Its shape is a guess.";
  report.cases[2].note = "This did not run.";
  EXPECT_THAT(report_warnings(summarize(report), Format::text, true),
              ::testing::ElementsAre("Its shape is a guess."));
}

TEST(SummaryText, AnyNumberOfVariantsFitsAHundredColumnsAndShortCasesShowTimes) {
  std::vector<CaseResult> cases;
  for (int variant = 0; variant < 30; ++variant) {
    for (const char* size : {"16", "1000000"})
      cases.push_back(made_up_case(
          "sum/mine" + std::to_string(variant) + "x/f32/n=" + size + "/block=64/cold", {10, 11}));
  }
  const Report report = made_up_report(cases);
  const std::string text = render_report(summarize(report, nullptr, "mine3x"), Format::text);
  for (const std::string& line : split(text, '\n')) EXPECT_LE(code_points(line), 100) << line;
  EXPECT_THAT(text, HasSubstr("mine29x"));
  EXPECT_THAT(text, ContainsRegex("sum  16 +10.50µs 1.00 .1.00-1.00."));
}

TEST(SummaryText, ALargeRunFitsAScreenAndLeadsWithItsFailures) {
  std::vector<CaseResult> cases;
  for (const char* type : {"i32", "f32", "f64"}) {
    for (int size = 1; size <= 28; ++size) {
      const std::string problem = std::string(type) + "/n=" + std::to_string(size);
      cases.push_back(made_up_case("sum/tree/" + problem + "/block=32/cold", {1}));
      cases.push_back(made_up_failure("sum/tree/" + problem + "/block=2048/cold",
                                      Status::unsupported, "Too many."));
    }
  }
  cases.push_back(
      made_up_failure("sum/cub/f32/n=1/block=auto/cold", Status::wrong_result, "Got 1."));
  const Report report = made_up_report(cases);
  const std::string text = brief_report_text(summarize(report));
  EXPECT_LT(std::ranges::count(text, '\n'), 45);
  EXPECT_THAT(text, HasSubstr("wrong_result\n  Got 1.\nsum/tree/i32/n=1/block=2048/cold  "
                              "unsupported, and 83 more like it"));
  EXPECT_THAT(text, HasSubstr("169 cases: 84 ok, 84 unsupported, 1 wrong_result."));
  EXPECT_THAT(render_report(summarize(report), Format::text), HasSubstr("f64, cold"));
}

}  // namespace
}  // namespace warpgauge::testing
