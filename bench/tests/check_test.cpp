#include <gtest/gtest.h>

#include <nlohmann/json.hpp>

#include <map>
#include "base/text.hpp"
#include "testing/sandbox.hpp"

namespace warpgauge {
namespace {

testing::Outcome check(const std::string& options) {
  return testing::Sandbox().warpgauge(split("check " + options, ' '));
}

#define EXPECT_HAS(text, part) EXPECT_PRED_FORMAT2(::testing::IsSubstring, part, text)

TEST(Check, NamesBothCausesOfTheClassicMistake) {
  const auto outcome = check("--cc 1.2 --block 1024 --built-for sm_20,compute_20");
  EXPECT_EQ(outcome.exit_code, 1);
  EXPECT_HAS(outcome.out, "1024 threads per block; compute capability 1.2 allows 512.");
  EXPECT_HAS(outcome.out, "built for sm_20, compute_20");
  EXPECT_HAS(outcome.out, "Nearest legal: --block 512 --grid 2 --built-for sm_12\n");
}

TEST(Check, PassesItsCorrectTwinWithANote) {
  const auto outcome = check("--cc sm_12 --block 512 --built-for sm_12");
  EXPECT_EQ(outcome.exit_code, 0);
  EXPECT_HAS(outcome.out, "Occupancy: 100%, 2 blocks per multiprocessor");
  EXPECT_HAS(outcome.out, "CUDA 6.5 is the last");
}

TEST(Check, AcceptsTheNearestLegalLaunchAsPrinted) {
  const std::string out = check(
                              "--cc 86 --block 64,64,65 --grid 0,70000 --registers 300 "
                              "--shared-memory 1Mi --static-shared-memory 4Ki --built-for sm_90a")
                              .out;
  const std::string lead = "Nearest legal: ";
  ASSERT_NE(out.find(lead), std::string::npos) << out;
  const std::string options = split(out.substr(out.find(lead) + lead.size()), '\n').front();
  EXPECT_EQ(check("--cc 86 " + options).exit_code, 0) << options;
}

TEST(Check, WritesJson) {
  const auto refused =
      nlohmann::json::parse(check("--cc 9.0 --block 512 --registers 156 --format json").out);
  EXPECT_EQ(refused.at("legal"), false);
  EXPECT_EQ(refused.at("violations").at(0).at("rule"), "registers_per_block");
  EXPECT_EQ(refused.at("nearest_legal").at("block").dump(), "[384,1,1]");
  EXPECT_TRUE(refused.at("occupancy").is_null());

  const auto passed =
      nlohmann::json::parse(check("--cc 9.0 --block 256 --registers 156 --format json").out);
  EXPECT_EQ(passed.at("legal"), true);
  EXPECT_EQ(passed.at("occupancy").at("fraction"), 0.125);
}

TEST(Check, RefusesBadUsageByName) {
  for (const auto& [options, cause] : std::vector<std::pair<std::string, std::string>>{
           {"--cc 4.0 --block 1", "not in the table"},
           {"--cc hopper --block 1", "--cc: 'hopper'"},
           {"--cc 9.0", "--block"},
           {"--cc 9.0 --block 1,2,3,4", "4 dimensions"},
           {"--cc 9.0 --block 1,,3", "--block"},
           {"--cc 9.0 --block 1 --grid 2^64", "too large"},
           {"--cc 9.0 --block 1 --built-for gfx90a", "'gfx90a' is not a code target"},
           {"--cc 9.0 --block 1 --toolkit 13.0", "Add --built-for"},
           {"--cc 9.0 --block 1 --built-for sm_90 --driver-cuda 13.0", "Add --toolkit"},
       }) {
    const auto outcome = check(options);
    EXPECT_EQ(outcome.exit_code, 2) << options;
    EXPECT_HAS(outcome.err, cause);
  }
}

TEST(Check, TakesGpusByNameAndBytesAsCudaCountsThem) {
  for (const auto& [name, capability] :
       std::map<std::string, std::string>{{"sm_90a", "9.0"},
                                          {"h100", "9.0"},
                                          {"RTX 3090", "8.6"},
                                          {"GT 210", "1.2"},
                                          {"NVIDIA A100-SXM4-80GB", "8.0"},
                                          {"NVIDIA GeForce RTX 4070 Ti SUPER", "8.9"},
                                          {"NVIDIA RTX PRO 6000 Blackwell Server Edition", "12.0"},
                                          {"NVIDIA RTX 5000 Ada Generation", "8.9"},
                                          {"NVIDIA GeForce RTX 4090 D", "8.9"},
                                          {"NVIDIA L20", "8.9"},
                                          {"NVIDIA H20-3e", "9.0"},
                                          {"NVIDIA B300 SXM6 AC", "10.3"},
                                          {"NVIDIA GH200 144G HBM3e", "9.0"},
                                          {"Orin (nvgpu)", "8.7"},
                                          {"NVIDIA A100-SXM4-40GB MIG 1g.5gb", "8.0"},
                                          {"NVIDIA RTX A2000 12GB", "8.6"},
                                          {"Quadro RTX 5000", "7.5"},
                                          {"NVIDIA GeForce RTX 2050", "8.6"},
                                          {"NVIDIA T1000 8GB", "7.5"},
                                          {"NVIDIA GeForce RTX 3070 Ti Laptop GPU", "8.6"},
                                          {"NVIDIA GeForce GTX 1060 6GB", "6.1"},
                                          {"NVIDIA GB200", "10.0"},
                                          {"rtx5090", "12.0"}}) {
    EXPECT_HAS(testing::Sandbox().warpgauge({"check", "--cc", name, "--block", "32"}).out,
               "capability " + capability + ".");
  }
  EXPECT_HAS(check("--cc RTX9999 --block 32").err, "nor a GPU in the table");
  for (const std::string bytes : {"100K", "100KB", "100KiB", "102,400", "0x19000"})
    EXPECT_HAS(check("--cc 8.6 --block 32 --shared-memory " + bytes).out, "102400 bytes");
  EXPECT_HAS(check("--cc RTX6000 --block 32").err, "could be a Quadro RTX (7.5)");
  EXPECT_EQ(check("--cc 9.0 --block 32 --built-for sm80+ptx").exit_code, 0);
  EXPECT_EQ(check("--cc 9.0 --block 32 --built-for sm80").exit_code, 1);
  EXPECT_HAS(check("--cc 8.6 --block 2,048").err, "ambiguous");
}

TEST(Check, KnowsClustersAndCooperativeLaunches) {
  EXPECT_EQ(check("--cc 9.0 --block 64 --grid 8,2 --cluster 4,2").exit_code, 0);
  EXPECT_HAS(check("--cc 9.0 --block 64 --grid 16 --cluster 16").out, "NonPortable");
  EXPECT_HAS(check("--cc 9.0 --block 64 --grid 9 --cluster 32").out,
             "Nearest legal: --block 64 --grid 16 --cluster 8\n");
  EXPECT_HAS(check("--cc 8.9 --block 64 --grid 2 --cluster 2").out, "has no clusters");
  EXPECT_EQ(check("--cc H100 --block 1024 --grid 264 --cooperative").exit_code, 0);
  EXPECT_HAS(check("--cc H100 --block 1024 --grid 265 --cooperative").out,
             "--grid 264 --cooperative\n");
  EXPECT_EQ(check("--cc 9.0 --multiprocessors 114 --block 1024 --grid 264 --cooperative").exit_code,
            1);
  EXPECT_HAS(check("--cc 9.0 --block 32 --cooperative").err, "--multiprocessors");
}

TEST(Check, NeverAcceptsOrAdvisesATargetThatTheToolkitLacks) {
  EXPECT_HAS(check("--cc 9.0 --block 32 --built-for sm_90 --toolkit 11.4").out,
             "CUDA 11.4 cannot build for sm_90");
  for (const std::string built_for : {"sm_80", "sm_90"}) {
    EXPECT_HAS(check("--cc 9.0 --block 32 --toolkit 11.4 --built-for " + built_for).out,
               "--built-for compute_86\n");
  }
  EXPECT_HAS(check("--cc 8.9 --block 32 --built-for sm_75 --toolkit 11.2").out, "Build for sm_86.");
}

TEST(Check, DesktopCodeRunsOnTegraOnlyFromCudaThirteen) {
  EXPECT_EQ(check("--cc 8.7 --block 32 --built-for sm_80").exit_code, 1);
  EXPECT_EQ(check("--cc 8.9 --block 32 --built-for sm_87 --toolkit 12.6").exit_code, 1);
  EXPECT_EQ(check("--cc 8.7 --block 32 --built-for compute_80").exit_code, 0);
  EXPECT_EQ(check("--cc 8.7 --block 32 --built-for sm_80 --toolkit 13.0").exit_code, 0);
}

TEST(Check, TheNearestLaunchCoversTheSameThreadsOrSaysThatItCannot) {
  EXPECT_HAS(check("--cc 9.0 --block 32 --grid 3,100000").out, "--grid 6,50000\n");
  EXPECT_HAS(check("--cc 9.0 --block 32 --grid 2^31,100000").out, "cannot cover the same threads");
}

}  // namespace
}  // namespace warpgauge
