#include "tryout/source/guess.hpp"

#include <gmock/gmock.h>

namespace warpgauge {
namespace {

using ::testing::Contains;

TEST(GuessBinding, AnUnnamedParameterHasACapitalOnlyAtTheStartOfASentence) {
  constexpr const char* adds_one = R"(
.visible .entry _Z3sumPKfPfi(
	.param .u64 _Z3sumPKfPfi_param_0,
	.param .u64 _Z3sumPKfPfi_param_1,
	.param .u32 _Z3sumPKfPfi_param_2
)
{
	ld.param.u64 	%rd1, [_Z3sumPKfPfi_param_1];
	atom.global.add.f32 	%f1, [%rd1], 0f3F800000;
	ret;

}
)";
  const SourceFile text = read_source("__global__ void sum(const float*, float* total, int) {}");
  const Guess guess = guess_binding(find_kernels(text, adds_one, "").at(0), "");
  EXPECT_EQ(guess.doubt(), "Parameter 3 may not be the number of elements.");
  EXPECT_THAT(guess.assumptions, Contains("Parameter 3 is the number of elements."));
  EXPECT_THAT(guess.suspicions, Contains("It never reads parameter 1."));
}

TEST(FoundKernel, ARaceWithinAWarpIsAFaultUnlessTheCodeIsWrittenForWarps) {
  const std::string race = "Race reported between Write access at sum(float *)+0x1e0 in my.cu:4";
  FoundKernel kernel{"sum", "sum", {.body = "ld.shared.f32 %f1, [%r1];"}};
  EXPECT_TRUE(kernel.is_fault("Warning: " + race));
  EXPECT_FALSE(kernel.is_fault("Warning: Race reported between Write access at cub::scan(int)"));
  EXPECT_FALSE(kernel.is_fault(""));
  for (const char* body : {"ld.volatile.shared.f32 %f1, [%r1];", "bar.warp.sync -1;"}) {
    kernel.entry.body = body;
    EXPECT_FALSE(kernel.is_fault("Warning: " + race));
    EXPECT_TRUE(kernel.is_fault("Error: " + race));
  }
}

}  // namespace
}  // namespace warpgauge
