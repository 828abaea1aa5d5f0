#include "plan/sweep.hpp"

#include <gmock/gmock.h>

#include "base/errors.hpp"
#include "plan/options.hpp"

namespace warpgauge {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::ThrowsMessage;

Selection select(OptionTexts options, Backend backend = Backend::cuda) {
  const std::vector<CatalogEntry> entries{
      {.variant = {"sum", "tuned", BlockChoice::either, true, true},
       .types = {Type::f32},
       .place = 2},
      {.variant = {"sum", "cub", BlockChoice::variant},
       .types = {Type::f32, Type::f64},
       .place = 1},
      {Backend::cuda, {"sum", "tree"}, {Type::f32}},
      {Backend::cpu, {"sum", "tree"}, {Type::f32}},
  };
  options.insert({{"sizes", "8"}, {"types", "f32"}, {"blocks", "auto"}});
  return select_cases(parse_run_options({options}).sweep, entries, backend);
}

std::vector<std::string> names_of(const OptionTexts& options) {
  std::vector<std::string> spelled;
  for (const CaseId& id : select(options).cases) spelled.push_back(case_name(id));
  return spelled;
}

TEST(Sweep, EachVariantGetsTheBlocksThatItTakes) {
  EXPECT_THAT(
      names_of({{"blocks", "auto,2048"}}),
      ElementsAre("sum/tree/f32/n=8/block=2048/cold", "sum/cub/f32/n=8/block=auto/cold",
                  "sum/tuned/f32/n=8/block=2048/cold", "sum/tuned/f32/n=8/block=auto/cold"));
}

TEST(Sweep, ExtrasAreInTheFullPresetInAllAndByName) {
  std::vector<CatalogEntry> entries{
      {Backend::cuda, {"sum", "cub", BlockChoice::variant}, {Type::f32}},
      {Backend::cuda, {"sum", "exact", BlockChoice::variant}, {Type::f32}, {}, Extra::variant},
      {Backend::cuda, {"triad", "cub", BlockChoice::variant}, {Type::f32}, {}, Extra::operation},
  };
  const auto kernels = [&](OptionTexts options) {
    options.insert({{"sizes", "8"}, {"cache", "cold"}});
    std::string text;
    for (const CaseId& id :
         select_cases(parse_run_options({options}).sweep, entries, Backend::cuda).cases)
      text += id.op + '/' + id.variant + ' ';
    return text;
  };
  EXPECT_EQ(kernels({}), "sum/cub ");
  EXPECT_EQ(kernels({{"preset", "quick"}, {"ops", "sum"}}), "sum/cub ");
  EXPECT_EQ(kernels({{"preset", "full"}}), "sum/cub sum/exact triad/cub ");
  EXPECT_EQ(kernels({{"ops", "all"}}), "sum/cub triad/cub ");
  EXPECT_EQ(kernels({{"variants", "all"}}), "sum/cub sum/exact ");
  EXPECT_EQ(kernels({{"ops", "triad"}}), "triad/cub ");
  EXPECT_EQ(kernels({{"variants", "exact"}}), "sum/exact ");

  // A user's variant is in every preset, and brings its peers.
  entries.push_back({Backend::cuda, {"triad", "mine", BlockChoice::variant}, {Type::f32}});
  EXPECT_EQ(kernels({}), "sum/cub triad/cub triad/mine ");
}

TEST(Sweep, GridsAndItemsAreNamedOnlyWhereAskedFor) {
  EXPECT_THAT(names_of({{"grids", "7"}, {"items", "2,auto"}, {"cache", "hot"}}),
              ElementsAre("sum/cub/f32/n=8/block=auto/hot",
                          "sum/tuned/f32/n=8/block=auto/grid=7/items=2/hot",
                          "sum/tuned/f32/n=8/block=auto/grid=7/hot"));
}

TEST(Sweep, TheFilterSearchesTheName) {
  EXPECT_THAT(names_of({{"types", "all"}, {"filter", "f64|^tuned"}}),
              ElementsAre("sum/cub/f64/n=8/block=auto/cold"));
}

TEST(Sweep, WhatIsAskedForAndGivesNoCaseIsSaid) {
  EXPECT_THAT(
      select({{"variants", "tree,cub"}, {"blocks", "32"}, {"items", "2"}}, Backend::cpu).warnings,
      ElementsAre(HasSubstr("cub has no case on the CPU"), HasSubstr("--items has no effect")));
}

TEST(Sweep, OptionsAreReadAsPeopleTypeThem) {
  EXPECT_EQ(names_of({{"ops", "SUM"},
                      {"variants", "Cub,TREE"},
                      {"types", "float,FP32,double"},
                      {"sizes", "1<<20,1ull << 21,4mi"},
                      {"blocks", "128,AUTO"},
                      {"cache", "Both"}}),
            names_of({{"variants", "cub,tree"},
                      {"types", "f32,f64"},
                      {"sizes", "2^20..2^22"},
                      {"blocks", "128,auto"},
                      {"cache", "cold,hot"}}));
  const RunOptions options = parse_run_options(
      {{{"timeout", "2min"}, {"sample-ms", "0.5 s"}, {"device", "MIG-1a2b3c4d"}}});
  EXPECT_EQ(options.timeout_s, 120);
  EXPECT_EQ(options.sample_ms, 500);
  EXPECT_TRUE(options.device.is_mig);
}

TEST(Sweep, BadOptionsAreNamedWithTheChoices) {
  const std::vector<std::pair<OptionTexts, std::string>> mistakes{
      {{{"ops", "mul"}}, "--ops: there is no 'mul'. Choose from sum."},
      {{{"variants", "fast"}}, "Choose from cub, tree, tuned."},
      {{{"types", "i64"}}, "Choose from i32, f32, f64, f16, bf16, i8."},
      {{{"cache", "tepid"}}, "Choose from cold, hot."},
      {{{"sizes", "1,024,2,048"}}, "ambiguous"},
      {{{"filter", "*sum*"}}, "shell pattern"},
      {{{"sizes", "0"}}, "--sizes: 0 is too small"},
      {{{"blocks", "0"}}, "--blocks: 0 is too small"},
      {{{"filter", "("}}, "not a regular expression"},
      {{{"sizes", "1..2^40"}, {"blocks", "1..2^31"}, {"grids", "1..2^31"}, {"items", "1..2^31"}},
       "more than 1000000 cases"}};
  for (const auto& mistake : mistakes) {
    EXPECT_THAT([&] { select(mistake.first); },
                ThrowsMessage<InputError>(HasSubstr(mistake.second)));
  }
}

}  // namespace
}  // namespace warpgauge
