// Functions that are bound to an operation by their parameters' types.
#include <gmock/gmock.h>

#include <numeric>
#include <warpgauge/cpu.hpp>

#include "base/errors.hpp"
#include "worker/cpu/cpu_device.hpp"
#include "worker/measure_case.hpp"
#include "worker/registry.hpp"

namespace warpgauge {
namespace {

// The kinds of parameter come in any order.
void mixed_rmsnorm(int rows, BFloat16* y, const BFloat16* x, double eps, std::size_t cols,
                   const BFloat16* weight) {
  for (; rows > 0; --rows, x += cols, y += cols) {
    const double squares = std::inner_product(x, x + cols, x, 0.0);
    const auto scale = static_cast<float>(1 / std::sqrt(squares / static_cast<double>(cols) + eps));
    for (std::size_t col = 0; col < cols; ++col) y[col] = x[col] * scale * weight[col];
  }
}

int short_dot(const float* a, const float* b, float* total, std::int16_t count) {
  *total = std::inner_product(a, a + count, b, 0.F);
  return 0;
}

class Launchers : public ::testing::Test {
 protected:
  ~Launchers() override { registered_kernels().resize(count_); }

  static CaseResult measured(const std::string& name) {
    catalog_entries();
    const CaseId id = parse_case_name(name + "/block=auto/hot").value();
    References references;
    return measure_case(*open_cpu_device(), find_kernel(Backend::cpu, id), id, {}, references)
        .result;
  }

 private:
  std::size_t count_ = registered_kernels().size();
};

TEST_F(Launchers, ParametersAreBoundInOrderWithinEachKind) {
  const CpuLauncher mine({.operation = "rmsnorm", .name = "mine"}, &mixed_rmsnorm);
  const CaseResult result = measured("rmsnorm/mine/bf16/n=700/cols=100");
  EXPECT_EQ(result.status, Status::ok) << result.reason;
}

TEST_F(Launchers, ACountThatDoesNotFitIsRefused) {
  const CpuLauncher mine({.operation = "dot", .name = "mine"}, &short_dot);
  EXPECT_EQ(measured("dot/mine/f32/n=32767").status, Status::ok);
  EXPECT_EQ(measured("dot/mine/f32/n=32768").status, Status::unsupported);
}

TEST_F(Launchers, AFunctionForAnotherOperationIsWrong) {
  const CpuLauncher mine({.operation = "add", .name = "mine"}, &short_dot);
  EXPECT_EQ(measured("add/mine/f32/n=100").status, Status::wrong_result);
}

TEST_F(Launchers, ASignatureThatDoesNotFitGetsOneMessage) {
  const CpuLauncher mine({.operation = "layernorm", .name = "mine"}, &mixed_rmsnorm);
  EXPECT_THAT(catalog_entries, ::testing::ThrowsMessage<InputError>(::testing::HasSubstr(
                                   "takes 2 inputs (bf16, bf16), 1 output (bf16), 2 integers and 1 "
                                   "scalar, but layernorm needs 3 inputs")));
}

}  // namespace
}  // namespace warpgauge
