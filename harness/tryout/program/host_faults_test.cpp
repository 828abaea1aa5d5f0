#include "tryout/program/host_faults.hpp"

#include <gmock/gmock.h>

namespace warpgauge {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

constexpr const char* source = R"(
// __global__ void commented(int x) {}
__global__ void sum(const float* values, float* total, int n) { /* } */ })";

constexpr const char* ptx = R"(
.visible .entry _Z3sumPKfPfi(
	.param .u64 _Z3sumPKfPfi_param_0,
	.param .u64 _Z3sumPKfPfi_param_1,
	.param .u32 _Z3sumPKfPfi_param_2
)
{
	ld.param.u64 	%rd1, [_Z3sumPKfPfi_param_0];
	ld.param.u64 	%rd2, [_Z3sumPKfPfi_param_1];
	mov.u32 	%r1, %tid.x;
	mul.wide.u32 	%rd3, %r1, 4;
	add.s64 	%rd4, %rd1, %rd3;
	ld.global.f32 	%f1, [%rd4];
	atom.global.add.f32 	%f2, [%rd2], %f1;
	ret;

}
)";

std::string call(const std::string& name, const std::string& arguments,
                 const std::string& error = "", const std::string& made = "0") {
  return name + '\t' + (name == "launch" ? "_Z3sumPKfPfi" : "") + "\t\t" + arguments + '\t' +
         error + "\tits text\t" + made + '\n';
}

// After allocating 400 bytes at a000, and 4 at b000.
HostFindings findings_of(const std::string& calls) {
  const std::vector<FoundKernel> kernels = find_kernels(read_source(source), ptx, "");
  const std::string start =
      call("cudaMalloc", "7000r 190", "", "a000") + call("cudaMalloc", "7000r 4", "", "b000");
  return find_host_faults({parse_trace(start + calls), limits_of({9, 0})}, kernels,
                          {guess_binding(kernels.at(0), "")});
}

const std::string filled = call("cudaMemcpy", "a000 8000r 190 1") + call("cudaMemset", "b000 0 4");

TEST(HostFaults, ASoundProgramHasNoneAndShowsItsLaunch) {
  const HostFindings findings =
      findings_of(filled + call("launch", "1 1 1 80 1 1 0 a000 b000 64") + "cudaFr");
  EXPECT_EQ(findings.fault, "");
  EXPECT_THAT(findings.warnings, IsEmpty());
  EXPECT_EQ(findings.uses.at("_Z3sumPKfPfi").largest.value().size, 100);
  EXPECT_EQ(findings.uses.at("_Z3sumPKfPfi").largest.value().block, 128);
}

TEST(HostFaults, TheFirstFailureGetsItsCause) {
  const std::string invalid = "cudaErrorInvalidValue";
  const std::string crash = "cudaErrorIllegalAddress";
  const std::vector<std::pair<std::string, std::string>> faults{
      {call("cudaMemcpy", "8000r a000 190 1", invalid), "the wrong way round"},
      {call("cudaMemcpy", "a000 8000r 320 1", invalid), "800 bytes of an allocation that has 400"},
      {call("cudaMemcpy", "dead 8000r 4 1", invalid), "copies to memory that was never allocated"},
      {call("cudaFree", "a000") + call("cudaFree", "a000", invalid), "memory that has been freed"},
      {call("cudaFree", "a004", invalid), "the middle of an allocation"},
      {call("cudaMalloc", "7000r 10000000000", "cudaErrorMemoryAllocation"), "it asks for 1"},
      {call("launch", "0 1 1 80 1 1 0 a000 b000 64", invalid), "sum never ran"},
      {call("launch", "1 1 1 80 1 1 10000 a000 b000 64", invalid), "shared memory"},
      {call("launch", "1 1 1 80 1 1 0 a000 b000 190"),
       "`values` has room for 100 elements, and the kernel uses 400"},
      {call("launch", "1 1 1 80 1 1 0 a000 8000r 64") + call("cudaMemcpy", "8000r b000 4 2", crash),
       "`total` is an address in host memory"},
      {call("cudaEventRecord", "0 0", "cudaErrorInvalidResourceHandle"), "its text"},
  };
  for (const auto& [calls, cause] : faults)
    EXPECT_THAT(findings_of(filled + calls + call("cudaFree", "b004", invalid)).fault,
                HasSubstr(cause));
}

TEST(HostFaults, ATotalThatWasNeverZeroedIsAFault) {
  EXPECT_THAT(
      findings_of(call("cudaMemset", "a000 0 190") + call("launch", "1 1 1 80 1 1 0 a000 b000 64"))
          .fault,
      HasSubstr("before anything was put into `total`"));
}

TEST(HostFaults, AManagedVariableIsNoHostMemory) {
  EXPECT_THAT(findings_of(filled + call("launch", "1 1 1 80 1 1 0 a000 8000s 64")).warnings,
              IsEmpty());
}

TEST(HostFaults, WhatWorksOnlyByLuckIsAWarning) {
  EXPECT_THAT(
      findings_of(call("cudaMemset", "b000 0 4") + call("launch", "1 1 1 80 1 1 0 a000 b000 64"))
          .warnings,
      ElementsAre(HasSubstr("before anything was put into `values`")));
  const HostFindings findings =
      findings_of(filled + call("launch", "1 1 1 80 1 1 0 8000r b000 64"));
  EXPECT_EQ(findings.fault, "");
  EXPECT_THAT(findings.warnings, ElementsAre(HasSubstr("on other machines one will")));
}

}  // namespace
}  // namespace warpgauge
