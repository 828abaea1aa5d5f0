// The generated inputs, and the CPU's answers for them.
#include "worker/reference/reference.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>

#include "base/names.hpp"
#include "worker/reference/values.hpp"

namespace warpgauge {
namespace {

const Operation sum{
    .form = Form::sum, .inputs = 1, .term = [](const double* x) { return Exact{x[0]}; }};
const Operation dot3{.form = Form::sum,
                     .inputs = 3,
                     .term = [](const double* x) { return Exact{x[0]} * x[1] * x[2]; },
                     .factors = 3,
                     .roundings = 2};
const Operation largest{
    .form = Form::fold, .inputs = 1, .term = sum.term, .combine = [](Exact a, Exact b) {
      return std::max(a, b);
    }};
const Operation triple{
    .inputs = 1, .term = [](const double* x) { return Exact{x[0]} * 3; }, .roundings = 1};

// From the stored bits, as a kernel would read them.
std::vector<Exact> terms_of(const Workload& workload, std::uint64_t count) {
  const std::vector<FillPattern> inputs = workload.inputs();
  std::vector<Exact> terms(count, 1);
  for (std::uint64_t i = 0; i < count; ++i) {
    for (const FillPattern& input : inputs)
      terms[i] *= value_of(workload.type, element_bits(input, i));
  }
  return terms;
}

TEST(Inputs, NoRunOfExactTermsCancelsUnlessItsLengthIsAMultipleOfSeven) {
  for (const Type type : element_types) {
    for (const Exact term : terms_of({&dot3, type, 1U << 20U, Pattern::exact, 3}, 2000)) {
      ASSERT_EQ(std::fmod(term - 1, 7), 0) << name_of(type);
    }
  }
}

TEST(Inputs, ExactPartialSumsStayFarInsideTheAccumulator) {
  for (const Operation* operation : {&sum, &dot3}) {
    for (const std::uint64_t size : {1ULL << 10U, 1ULL << 20U, 1ULL << 33U}) {
      const std::vector<Exact> terms =
          terms_of({operation, Type::f32, size, Pattern::exact, 1}, 50'000);
      Exact total = 0;
      Exact squares = 0;
      for (const Exact term : terms) {
        total += term;
        squares += term * term;
      }
      EXPECT_LT(std::fabs(total), 4 * std::sqrt(squares)) << "the terms drift";
      EXPECT_LT(7.5 * std::sqrt(squares / terms.size() * size), 0x1p24) << size;
    }
  }
}

TEST(Inputs, AreTheSameOnEveryMachine) {
  EXPECT_EQ(random_at(0, 0), 0xe220a8397b1dcdafU);  // SplitMix64's first output
  EXPECT_EQ(compute_expected({&sum, Type::f32, 1000, Pattern::exact, 1}).high, -278426);
  EXPECT_EQ(compute_expected({&dot3, Type::bf16, 1000, Pattern::random, 1}).high,
            74.76043441146612);
}

TEST(Inputs, PoisonIsNanInEveryFloatingPointType) {
  for (const Type type : {Type::f32, Type::f64, Type::f16, Type::bf16}) {
    EXPECT_TRUE(std::isnan(value_of(type, element_bits(poison(type, 1), 0))));
    EXPECT_NE(element_bits(poison(type, 1), 0), element_bits(poison(type, 2), 0));
  }
}

TEST(Reference, AgreesWithAPlainLoop) {
  for (const Type type : element_types) {
    for (const Pattern pattern : {Pattern::exact, Pattern::random}) {
      Workload workload{&dot3, type, 70'001, pattern, 5};
      const Expected expected = compute_expected(workload);
      workload.seed = expected.seed;
      Exact total = 0;
      for (const Exact term : terms_of(workload, workload.size)) total += term;
      const bool is_exact = pattern == Pattern::exact || type == Type::i32;
      EXPECT_LE(std::fabs(total - expected.value()), is_exact ? 0 : 1e-16 * expected.magnitude);
    }
  }
  const Workload workload{&largest, Type::f32, 70'001, Pattern::random, 5};
  EXPECT_EQ(compute_expected(workload).value(),
            std::ranges::max(terms_of(workload, workload.size)));
}

TEST(Reference, TotalsAreNeverZeroAndIntegerOnesPassThirtyTwoBits) {
  for (std::uint64_t seed = 0; seed < 300; ++seed) {
    EXPECT_NE(compute_expected({&sum, Type::f16, 7, Pattern::exact, seed}).high, 0);
    EXPECT_GT(std::fabs(compute_expected({&sum, Type::i32, 3 + seed, Pattern::random, seed}).high),
              0x1p32);
  }
  for (const std::uint64_t size : {1ULL, 1ULL << 20U, (1ULL << 32U) + 1}) {
    for (const Exact term : terms_of({&dot3, Type::i32, size, Pattern::random, 1}, 500))
      ASSERT_LT(std::fabs(term) * size, 0x1p63);
  }
}

TEST(Reference, TheBoundFollowsTheTypeAndTheDepth) {
  const Expected expected{.magnitude = 1000};
  const auto bound = [&](Type type, Pattern pattern, std::uint64_t depth) {
    return error_bound({&sum, type, 1U << 30U, pattern}, expected, depth);
  };
  EXPECT_NEAR(bound(Type::f32, Pattern::random, 31), 1000 * 0x1p-19, 1e-8);
  EXPECT_NEAR(bound(Type::f64, Pattern::random, 31), 1000 * 0x1p-48, 1e-20);
  EXPECT_EQ(bound(Type::f16, Pattern::random, 31), bound(Type::f32, Pattern::random, 31));
  EXPECT_EQ(bound(Type::f32, Pattern::random, 0), 1000.0 / 64);
  EXPECT_EQ(bound(Type::f32, Pattern::exact, 31), 0);
  EXPECT_EQ(bound(Type::i32, Pattern::random, 31), 0);
}

TEST(Reference, AVectorThatMayRoundIsHeldToItsBound) {
  const Workload workload{&triple, Type::f32, 1000, Pattern::random, 1};
  std::vector<float> results;
  for (const Exact element : terms_of(workload, workload.size))
    results.push_back(static_cast<float>(3 * element));
  EXPECT_FALSE(compare_elements(workload, 0, results.data(), 1000).is_wrong());
  results[700] = NAN;
  results[600] *= 1.000001F;
  const Deviation worst = compare_elements(workload, 300, &results[300], 700);
  EXPECT_TRUE(worst.is_wrong());
  EXPECT_EQ(worst.index, 600U);
}

}  // namespace
}  // namespace warpgauge
