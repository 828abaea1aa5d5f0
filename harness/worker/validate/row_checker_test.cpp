// Users' own row operations, and what their formulas allow.
#include <gmock/gmock.h>

#include <algorithm>
#include <numeric>
#include <warpgauge/cpu.hpp>
#include <warpgauge/rows.hpp>

#include "worker/cpu/cpu_device.hpp"
#include "worker/measure_case.hpp"

namespace warpgauge::rowwise {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;

void (*formula)(Row&) = nullptr;

const NewOperation to_floats({.name = "to_floats",
                              .buffers = {{"x"}, {"t", Role::input, per_row}, {"y", Role::output}},
                              .row = [](Row& row) { formula(row); }});
const NewOperation to_bytes({.name = "to_bytes",
                             .buffers = {{"x"},
                                         {"t", Role::input, per_row},
                                         {"y", Role::output, per_cell, always<Type::i8>}},
                             .row = [](Row& row) { formula(row); }});

struct RowFacts {
  float t;
  float absmax;
  float max;
  float log_sum;  // of exp(x - max)
};

// The outcome for a kernel that gives `element(x, its row's facts)`.
template <typename T, typename Out = T>
CaseResult outcome_of(void (*stated)(Row&), float (*element)(float, const RowFacts&)) {
  formula = stated;
  const auto enqueue = [=](const Call& call) {
    const std::uint64_t cols = call.problem.cols();
    for (std::uint64_t row = 0; row < call.problem.rows(); ++row) {
      const std::span x(call.input<T>(0) + row * cols, cols);
      RowFacts facts{call.input<T>(1)[row], 0, *std::max_element(x.begin(), x.end()), 0};
      for (const float each : x) {
        facts.absmax = std::max(facts.absmax, std::fabs(each));
        facts.log_sum += std::exp(each - facts.max);
      }
      facts.log_sum = std::log(facts.log_sum);
      std::ranges::transform(x, call.output<Out>() + row * cols, [&](float each) {
        if constexpr (std::is_integral_v<Out>)
          return static_cast<Out>(std::lrint(element(each, facts)));
        else
          return Out(element(each, facts));
      });
    }
  };
  const char* const op = std::is_integral_v<Out> ? "to_bytes" : "to_floats";
  const Kernel kernel{{op, "own"},      Backend::cpu,
                      Element<T>::type, [](const Problem&) { return Plan{}; },
                      nullptr,          enqueue};
  References references;
  return measure_case(*open_cpu_device(), kernel,
                      {.op = op, .type = kernel.type, .size = 6000, .axes = {{"cols", 100}}}, {},
                      references)
      .result;
}

TEST(RowFormula, AQuantiserMayRoundEitherWayOnlyNearATie) {
  const auto quantise = [](Row& row) { row.expect("y", row["x"] * 127 / max(abs(row["x"]))); };
  const auto fault = [&](float (*element)(float, const RowFacts&)) {
    return outcome_of<BFloat16, std::int8_t>(quantise, element).reason;
  };
  EXPECT_EQ(fault([](float x, auto& row) { return x / (row.absmax / 127); }), "");
  EXPECT_EQ(fault([](float x, auto& row) { return std::round(x * (127 / row.absmax)); }), "");
  EXPECT_THAT(fault([](float x, auto& row) { return std::trunc(x * 127 / row.absmax); }),
              HasSubstr("at y[row "));
  const auto rounds_first = [](float x, const RowFacts& row) {
    return float{BFloat16(x / row.absmax)} * 127;
  };
  EXPECT_THAT(fault(rounds_first), HasSubstr("at y[row "));
  const auto may_round = [](Row& row) {
    row.expect("y", rounded(row["x"] / max(abs(row["x"]))) * 127);
  };
  EXPECT_EQ((outcome_of<BFloat16, std::int8_t>(may_round, rounds_first).reason), "");
}

TEST(RowFormula, ALogSoftmaxWithAValueForEachRowIsChecked) {
  const auto shifted = [](Row& row) {
    const Values centred = row["x"] - max(row["x"]);
    row.expect("y", centred - log(sum(exp(centred))) + row["t"]);
  };
  EXPECT_EQ(outcome_of<float>(
                shifted, [](float x, auto& row) { return x - (row.max + row.log_sum) + row.t; })
                .reason,
            "");
  EXPECT_EQ(
      outcome_of<float>(
          shifted, [](float x, auto& row) { return x - row.max - row.log_sum * 1.001F + row.t; })
          .status,
      Status::wrong_result);
}

TEST(RowFormula, AFormulaThatChecksNothingGivesNoPass) {
  const CaseResult result =
      outcome_of<float>([](Row& row) { row.expect("y", sqrt(-1 - square(row["x"]))); },
                        [](float, auto&) { return 0.F; });
  EXPECT_EQ(result.status, Status::unsupported);
  EXPECT_THAT(result.reason, HasSubstr("nothing could be checked"));
}

TEST(RowFormula, AMistakeInItIsNotTheKernels) {
  const auto fault = [](void (*stated)(Row&)) {
    return outcome_of<float>(stated, [](float x, auto&) { return x; }).reason;
  };
  EXPECT_THAT(fault([](Row&) {}),
              AllOf(HasSubstr("operation's reference"), HasSubstr("nothing of 'y'")));
  EXPECT_THAT(fault([](Row& row) { row.expect("y", row["z"]); }),
              HasSubstr("no input or scalar 'z'"));
  EXPECT_THAT(fault([](Row& row) { row.expect("x", 1); }), HasSubstr("only an input"));
}

}  // namespace
}  // namespace warpgauge::rowwise
