// The exact sum on inputs that no floating-point sum gets right.
#include <cfloat>

#include "base/random.hpp"
#include "device_test.hpp"
#include "worker/reference/expansion.hpp"
#include "worker/reference/values.hpp"
#include "worker/registry.hpp"

namespace warpgauge::testing {
namespace {

struct Known {
  Type type;
  std::vector<double> terms;
  Exact total;
};

// On a GPU: one block, a cluster, mailboxes, and then those with a second launch.
std::vector<std::uint64_t> sizes_for(bool on_gpu) {
  if (!on_gpu) return {1000};
  return {1000, 30'011, 200'003, 5'000'011};
}

void expect_same(Exact got, Exact expected, const CaseId& id) {
  if (std::isnan(expected)) {
    EXPECT_TRUE(std::isnan(got)) << case_name(id);
  } else {
    EXPECT_EQ(got, expected) << case_name(id);
    EXPECT_EQ(std::signbit(got), std::signbit(expected)) << case_name(id);
  }
}

// Any finite value, with an exponent field from `lowest` up.
double any_value(Type type, Random& random, std::uint64_t lowest, std::uint64_t exponents) {
  const TypeTraits traits = traits_of(type);
  const unsigned fraction_bits = traits.precision_bits - 1;
  const std::uint64_t exponent =
      std::min<std::uint64_t>(lowest + random.below(exponents), (1U << traits.exponent_bits) - 2);
  // Few bits make ties likely.
  const std::uint64_t fraction = random.below(2) * random.below(1ULL << fraction_bits);
  const auto size = value_of<double>(type, exponent << fraction_bits | fraction);
  return random.below(2) == 0 ? size : -size;
}

}  // namespace

TEST_P(OnDevice, TheExactSumAndItsReferenceGiveKnownAnswers) {
  using enum Type;
  const std::vector<Known> knowns{
      {f32, {0x1p100, 1, -0x1p100}, 1},
      {f32, {1, 0x1p-24}, 1},  // a tie goes to the even neighbour
      {f32, {1, 0x1p-23, 0x1p-24}, 1 + 0x1p-22},
      {f32, {1, 0x1p-24, 0x1p-149}, 1 + 0x1p-23},
      {f32, {-1, -0x1p-23, -0x1p-24, 0x1p-149}, -1 - 0x1p-23},
      {f32, {FLT_MAX, FLT_MAX, -FLT_MAX}, FLT_MAX},
      {f32, {FLT_MAX, 0x1p103}, INFINITY},
      {f32, {FLT_MAX, 0x1p103, -0x1p-149}, FLT_MAX},
      {f32, {0x1p-126, -0x1p-149}, 0x1p-126 - 0x1p-149},
      {f32, {-3, 3, -0.0}, 0},
      {f32, {INFINITY, -FLT_MAX}, INFINITY},
      {f32, {INFINITY, -INFINITY}, NAN},
      {f64, {1e308, 1e-308, -1e308}, 1e-308},
      {f64, {1, 0x1p-53}, 1},
      {f64, {1, 0x1p-53, 0x1p-1074}, 1 + 0x1p-52},
      {f64, {1, -0x1p-54, -0x1p-1074}, 1 - 0x1p-53},
      {f64, {DBL_MAX, DBL_MAX, -DBL_MAX, -DBL_MAX, 0x1p-1074}, 0x1p-1074},
      {f64, {-DBL_MAX, -0x1p970}, -INFINITY},
      {f64, {DBL_MAX, DBL_MAX, -INFINITY}, -INFINITY},
      {f64, {1, NAN, 2}, NAN},
      {f16, {65504, 0x1p-24, -65504}, 0x1p-24},
      {bf16, {0x1p127, 0x1p-133, -0x1p127}, 0x1p-133},
  };
  for (const Known& known : knowns) {
    for (const std::uint64_t size : sizes_for(on_gpu())) {
      const CaseId id{"sum", "exact", known.type, size};
      expect_same(compute(id, {{0, known.terms}}).at(0), known.total, id);
    }
    Expansion sum;
    for (const double term : known.terms) sum += term;
    expect_same(sum.rounded_to(accumulator_type(known.type)), known.total,
                {"sum", "reference", known.type});
  }
}

// Every digit of every term is full, so a recount's words fill up as fast as they can.
TEST_P(OnDevice, TheExactSumRecountsALongRunOfOneValue) {
  for (const auto& [type, value] : {std::pair{Type::f32, 2 - 0x1p-23}, {Type::f64, 0x1p-52 - 2}}) {
    for (const std::uint64_t size : {1U << 17U, 1U << 18U, on_gpu() ? 1U << 28U : 1U << 19U}) {
      for (const std::uint64_t block : {automatic, on_gpu() ? std::uint64_t{3} : automatic}) {
        const CaseId id{"sum", "exact", type, size, block};
        Expansion sum;
        sum += Exact{value} * size;
        sum += Exact{value} * -2;
        expect_same(compute(id, {{value, {0x1p120, -0x1p120}}}).at(0), sum.rounded_to(type), id);
      }
    }
  }
}

TEST_P(OnDevice, TheExactDotRoundsNoProduct) {
  for (const std::uint64_t size : sizes_for(on_gpu())) {
    const CaseId id{"dot", "exact", Type::f32, size};
    const auto expect = [&](const std::vector<double>& a, const std::vector<double>& b,
                            Exact total) {
      expect_same(compute(id, {{0, a}, {0, b}}).at(0), total, id);
    };
    expect({1 + 0x1p-23, 1}, {1 - 0x1p-23, -1}, -0x1p-46);
    expect({FLT_MAX, 3, FLT_MAX}, {FLT_MAX, 5, -FLT_MAX}, 15);
    expect({0x1p-75, 0x1p-149}, {0x1p-75, 0x1p-149}, 0x1p-149);
    expect({0x1p-149}, {-0x1p-149}, -0.0);
    expect({INFINITY}, {0}, NAN);
  }
}

TEST_P(OnDevice, TheExactSumMatchesItsReferenceOnAnyExponentsAndShape) {
  Random random(1);
  const std::vector<std::uint64_t> sizes = sizes_for(on_gpu());
  for (int trial = 0; trial < 600; ++trial) {
    const bool is_dot = trial % 5 == 0;
    CaseId id{is_dot ? "dot" : "sum", "exact", is_dot ? Type::f32 : element_types.at(trial % 5),
              sizes[random.below(sizes.size())]};
    if (on_gpu() && random.below(2) == 0) id.block = 1 + random.below(1024);
    if (id.block != automatic && id.block < 32) id.size = sizes[0];
    const std::uint64_t range = 1ULL << traits_of(id.type).exponent_bits;
    const std::uint64_t lowest = random.below(range);
    const std::uint64_t exponents = 1 + random.below(range >> random.below(5));

    std::vector<Vector> inputs(is_dot ? 2 : 1);
    const std::uint64_t count = 1 + random.below(40);
    for (Vector& input : inputs) {
      while (input.tail.size() < count)
        input.tail.push_back(any_value(id.type, random, lowest, exponents));
    }
    // In half of the trials nearly all of it cancels.
    for (std::uint64_t i = random.below(2) == 0 ? count : 2; i < count; ++i) {
      inputs[0].tail.push_back(-inputs[0].tail[i]);
      if (is_dot) inputs[1].tail.push_back(inputs[1].tail[i]);
    }
    Expansion sum;
    for (std::size_t i = 0; i < inputs[0].tail.size(); ++i)
      sum += Exact{inputs[0].tail[i]} * (is_dot ? inputs[1].tail[i] : 1);
    expect_same(compute(id, inputs).at(0), sum.rounded_to(accumulator_type(id.type)), id);
  }
}

TEST_P(OnDevice, ASumThatOnlyClaimsToBeExactFails) {
  const CaseId id{"sum", "tree", Type::f64, 100'003, 64};
  Kernel kernel = find_kernel(GetParam().backend, id);
  kernel.variant.correctly_rounded = true;
  int failures = 0;
  for (std::uint64_t seed = 1; seed <= 20; ++seed) {
    EXPECT_EQ(measure(id, {.seed = seed}).status, Status::ok);
    failures += measure(kernel, id, {.seed = seed}).status == Status::wrong_result ? 1 : 0;
  }
  // A tree's sum is often the correctly rounded one by chance.
  EXPECT_GT(failures, 0);
}

}  // namespace warpgauge::testing
