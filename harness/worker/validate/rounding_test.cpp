// What a result may be off by, for each type and each thing that a reference or a kernel states.
#include <gmock/gmock.h>

#include <cmath>
#include <warpgauge/cpu.hpp>

#include <numeric>
#include "worker/cpu/cpu_device.hpp"
#include "worker/measure_case.hpp"
#include "worker/reference/values.hpp"

namespace warpgauge {
namespace {

using ::testing::HasSubstr;

double stated_tolerance = 0;

void expect_quantised(general::Arrays& v) {
  for (std::uint64_t i = 0; i < v.input("x").size(); ++i)
    v.output("y").expect(i, v.input("x")[i] * 12.5L, stated_tolerance);
}

void expect_fused(general::Arrays& v) {
  const general::Input& x = v.input("x");
  for (std::uint64_t i = 0; i < x.size(); ++i)
    v.output("y").expect(i, std::fma(x[i], x[i / 2], x[i / 3]), stated_tolerance);
}

void expect_total(general::Arrays& v) {
  for (std::uint64_t first = 0; first < v.output("y").size(); ++first) {
    general::Sum total;
    for (std::uint64_t i = first; i < v.input("x").size(); ++i) total += v.input("x")[i];
    v.output("y").expect(first, total);
  }
}

const NewOperation quantise(
    {.name = "quantise",
     .buffers = {{"x"}, {"y", general::Role::output, nullptr, general::always<Type::i8>}},
     .reference = expect_quantised});
const NewOperation fused({.name = "fused",
                          .buffers = {{"x"}, {"y", general::Role::output}},
                          .reference = expect_fused});
const NewOperation suffixes({.name = "suffixes",
                             .buffers = {{"x"}, {"y", general::Role::output}},
                             .reference = expect_total});
const NewOperation fma_terms(
    {.name = "fma",
     .inputs = 3,
     .term = [](const double* x) { return std::fma(Exact{x[0]}, Exact{x[1]}, Exact{x[2]}); },
     .factors = 2});

// Why a kernel that gives `element(call, i)` for each element fails; empty if it passes.
template <typename In, typename Out = In>
std::string fault_of(const Variant& variant, std::uint64_t size, const auto& element) {
  const Kernel kernel{variant,
                      Backend::cpu,
                      Element<In>::type,
                      [](const Problem&) { return Plan{}; },
                      nullptr,
                      [&](const Call& call) {
                        for (std::uint64_t i = 0; i < size; ++i)
                          call.output<Out>()[i] = element(call, i);
                      }};
  References references;
  return measure_case(*open_cpu_device(), kernel, {variant.operation, "own", kernel.type, size}, {},
                      references)
      .result.reason;
}

TEST(Rounding, AQuantiserMayRoundATieEitherWayButNotTruncate) {
  const auto fault = [](float (*whole)(float)) {
    return fault_of<float, std::int8_t>(
        {"quantise"}, 20'000, [=](const Call& call, std::uint64_t i) {
          return static_cast<std::int8_t>(static_cast<int>(whole(call.input<float>(0)[i] * 12.5F)));
        });
  };
  for (const double tolerance : {0.0, 1e-30, 1e-4, 0.1, 0.5, 0.501}) {
    stated_tolerance = tolerance;
    EXPECT_EQ(fault(std::rint), "") << tolerance;
    EXPECT_EQ(fault(std::round), "") << tolerance;
    EXPECT_THAT(fault(std::trunc), HasSubstr("at y[")) << tolerance;
    EXPECT_THAT(fault(std::floor), HasSubstr("at y[")) << tolerance;
  }
}

TEST(Rounding, FloatArithmeticMayCrossATieThatIsNear) {
  EXPECT_FALSE(deviation_of(Type::i8, 64, 63.499999L, 0).is_wrong());
  EXPECT_TRUE(deviation_of(Type::i8, 64, 63.499L, 0).is_wrong());
  EXPECT_TRUE(deviation_of(Type::i32, 1'000'000'001, 1e9L, 0).is_wrong());
}

TEST(Rounding, ALargerToleranceNeverRefusesWhatASmallerOneAllows) {
  Random random(1);
  for (int trial = 0; trial < 20'000; ++trial) {
    const auto type = static_cast<Type>(random.below(type_count));
    const Exact value = std::ldexp(static_cast<Exact>(random.below(1U << 20U)),
                                   -14 - static_cast<int>(random.below(30)));
    const std::uint64_t steps = random.below(3);
    bool passed = false;
    for (const double tolerance : {-1.0, 0.0, 1e-300, 1e-30, 1e-7, 1e-3, 0.3, 0.5, 4.0, HUGE_VAL}) {
      const bool passes =
          !deviation_of(type, nearest_bits(type, value) + steps, value, 0, tolerance).is_wrong();
      ASSERT_TRUE(passes || (!passed && steps > 0))
          << name_of(type) << ' ' << value << ' ' << tolerance;
      passed = passes;
    }
    ASSERT_TRUE(passed);
  }
}

TEST(Rounding, TheReferenceRoundsOnce) {
  EXPECT_EQ(
      value_of(Type::f16, bits_of(Type::f16, 0.347900390625L * 0.284912109375L + 0.955078125L)),
      1.0537109375);
  EXPECT_EQ(value_of(Type::bf16, bits_of(Type::bf16, 1 + 0x1p-8L + 0x1p-40L)), 1 + 0x1p-7);
  EXPECT_EQ(static_cast<double>((general::Sum() + 1 + 0x1p-53L + 0x1p-90L).value()), 1 + 0x1p-52);
}

TEST(Rounding, AFusedMultiplyAddPassesAndAnUnfusedOneDoesNot) {
  const auto faults = [](double (*apply)(double, double, double)) {
    return std::array{fault_of<double>({"fma"}, 20'000,
                                       [=](const Call& c, std::uint64_t i) {
                                         return apply(c.input<double>(0)[i], c.input<double>(1)[i],
                                                      c.input<double>(2)[i]);
                                       }),
                      fault_of<double>({"fused"}, 20'000, [=](const Call& c, std::uint64_t i) {
                        return apply(c.input<double>(0)[i], c.input<double>(0)[i / 2],
                                     c.input<double>(0)[i / 3]);
                      })};
  };
  for (const double tolerance : {0.0, 1e-30}) {
    stated_tolerance = tolerance;
    EXPECT_THAT(faults(std::fma), ::testing::Each(""));
    EXPECT_THAT(faults([](double a, double b, double c) { return a * b + c; }),
                ::testing::Each(HasSubstr("Got ")));
  }
}

TEST(Rounding, AGeneralOperationIsHeldToAPromiseOfCorrectRounding) {
  const auto fault = [&]<typename Total>(Total /*tag*/, bool promised) {
    return fault_of<float>(
        {.operation = "suffixes", .correctly_rounded = promised}, 300,
        [](const Call& call, std::uint64_t first) {
          return static_cast<float>(
              std::accumulate(call.input<float>(0) + first, call.input<float>(0) + 300, Total{}));
        });
  };
  EXPECT_EQ(fault(0.0F, false), "");
  EXPECT_THAT(fault(0.0F, true), HasSubstr("bound 0."));
  EXPECT_EQ(fault(0.0, true), "");
}

}  // namespace
}  // namespace warpgauge
