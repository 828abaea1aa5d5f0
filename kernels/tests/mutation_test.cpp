// Validation is itself tested: each subtly wrong kernel must be caught, and for the right reason.
#include <gmock/gmock.h>

#include "device_test.hpp"
#include "mutants.hpp"

namespace warpgauge::testing {
namespace {

using ::testing::HasSubstr;

Exact itself(const double* x) { return x[0]; }

const NewOperation max({.name = "max",
                        .form = Form::fold,
                        .term = itself,
                        .combine = [](Exact a, Exact b) { return std::max(a, b); }});
const NewOperation squares({.name = "squares",
                            .form = Form::sum,
                            .term = [](const double* x) { return Exact{x[0]} * x[0]; },
                            .factors = 2,
                            .roundings = 1,
                            .sums_integers_exactly = false});
const NewOperation norm({.name = "norm",
                         .form = Form::fold,
                         .term = [](const double* x) { return std::fabs(Exact{x[0]}); },
                         .combine = [](Exact a, Exact b) { return std::hypot(a, b); },
                         .roundings = 2});

struct Mutation {
  Flaw flaw;
  const char* op;
  Type type;
  const char* reason;
};

constexpr const char* at_once = "bound 0. (Exact input, first launch.)";
constexpr const char* on_random = "(Random input, before timing.)";
constexpr const char* while_timed = "(Random input, while timed.)";

constexpr const char* on_a_probe = "(Input of ";

constexpr auto trials = std::to_array<Mutation>({
    {Flaw::loses_the_tail, "dot", Type::f32, at_once},
    {Flaw::doubles_the_tail, "dot", Type::f32, at_once},
    {Flaw::loses_the_first, "dot", Type::f32, at_once},
    {Flaw::loses_one, "dot", Type::i32, at_once},
    {Flaw::doubles_one, "dot", Type::f64, at_once},
    {Flaw::loses_a_thread, "dot", Type::f32, at_once},
    {Flaw::shifts_an_operand, "dot", Type::f32, at_once},
    {Flaw::misreads_one_operand, "dot", Type::f32, at_once},
    {Flaw::reads_one_operand_twice, "dot", Type::f32, at_once},
    {Flaw::reads_past_the_end, "dot", Type::i32, at_once},
    {Flaw::narrow_accumulator, "dot", Type::i32, "Got "},
    {Flaw::narrow_accumulator, "dot", Type::f64, "Got "},
    {Flaw::narrow_product, "dot", Type::i32, on_random},
    {Flaw::narrow_product, "dot", Type::f64, "Got "},
    {Flaw::gives_nan, "dot", Type::f32, "Got NaN"},
    {Flaw::gives_zero, "dot", Type::f32, "Got 0,"},
    {Flaw::adds_to_the_old_output, "dot", Type::i32, "may be adding to what the output held"},
    {Flaw::adds_to_the_old_output, "sum", Type::f32, "may be adding to what the output held"},
    {Flaw::stores_32_bits, "sum", Type::i32, "64 bits were expected"},
    {Flaw::keeps_its_answer_while_a_few_are_unchanged, "sum", Type::f32, on_a_probe},
    {Flaw::keeps_its_answer_while_a_few_are_unchanged, "dot", Type::i32, on_a_probe},
    {Flaw::skips_tiles_that_look_done, "add", Type::f32,
     "(Output nearly right before the launch.)"},
    {Flaw::keeps_its_old_sums, "dot", Type::f64, on_random},
    {Flaw::writes_on_the_first_launch_only, "dot", Type::f32, "never written"},
    {Flaw::stops_writing_when_timed, "dot", Type::f32, while_timed},
    {Flaw::repeats_its_first_answer, "dot", Type::f32, on_random},
    {Flaw::repeats_its_answer_when_timed, "dot", Type::f32, "(Exact input, after timing.)"},
    {Flaw::wrong_on_one_timed_launch, "dot", Type::f32, "in launch 8 of "},
    {Flaw::writes_past_the_output, "dot", Type::f32, "the output, 1 element past its end"},
    {Flaw::writes_before_the_output, "dot", Type::f32, "the output, 1 element before its start"},
    {Flaw::writes_past_the_scratch, "dot", Type::f32, "the scratch, 1 element past its end"},
    {Flaw::changes_an_input, "dot", Type::f32, "changed input 1 at index 5003"},
    {Flaw::loses_the_tail, "add", Type::f32, "never written at index 10004"},
    {Flaw::loses_one, "add", Type::i32, "never written at index 3335"},
    {Flaw::misreads_one_operand, "add", Type::f64, "at index 3335"},
    {Flaw::reads_past_the_end, "add", Type::f32, "at index 10006"},
    {Flaw::swaps_two_outputs, "add", Type::f32, "at index 40"},
    {Flaw::last_bit_wrong, "add", Type::f64, "at index 5003"},
    {Flaw::stops_writing_when_timed, "add", Type::f32, while_timed},
    {Flaw::writes_past_the_output, "add", Type::f32, "the output, 1 element past its end"},
    {Flaw::writes_before_the_output, "add", Type::f64, "the output, 1 element before its start"},
    {Flaw::writes_before_an_input, "add", Type::f32, "input 2, 1 element before its start"},
    {Flaw::changes_an_input, "add", Type::i32, "changed input 1 at index 5003"},
});

// Among many random elements, each of these hides within the error bound or leaves the result
// alone.
constexpr auto hiders = std::to_array<std::pair<Flaw, const char*>>({
    {Flaw::rounds_inputs_to_f16, "sum"},
    {Flaw::cuts_inputs_to_tf32, "sum"},
    {Flaw::rounds_inputs_to_f16, "dot"},
    {Flaw::rounds_inputs_to_f16, "squares"},
    {Flaw::loses_the_first, "max"},
    {Flaw::loses_the_last, "max"},
    {Flaw::loses_the_tail, "max"},
    {Flaw::loses_every_tenth, "max"},
    {Flaw::loses_a_middle_tenth, "max"},
    {Flaw::starts_from_zero, "max"},
    {Flaw::loses_the_last, "squares"},
    {Flaw::loses_one, "squares"},
});

CaseId mutant_case(Flaw flaw, const char* op, Type type, std::uint64_t size) {
  return {op, "mutant", type, size, automatic, automatic, static_cast<std::uint64_t>(flaw)};
}

}  // namespace

TEST_P(OnDevice, TheMutantsAreRightWithoutTheirFlaw) {
  for (const char* op : {"add", "dot"}) {
    for (const Type type : {Type::i32, Type::f32, Type::f64}) {
      const CaseResult result =
          measure(GetParam().mutant(op, type), mutant_case(Flaw::none, op, type, 10'007));
      EXPECT_EQ(name_of(result.status), "ok") << result.name << ": " << result.reason;
    }
  }
}

TEST_P(OnDevice, NoRightFoldOrSumOfSquaresFailsOnTwentySeeds) {
  for (std::uint64_t seed = 1; seed <= 20; ++seed) {
    const std::uint64_t size = seed * seed * seed;
    const auto expect_ok = [&](const CaseResult& result) {
      EXPECT_EQ(name_of(result.status), "ok")
          << result.name << ", seed " << seed << ": " << result.reason;
    };
    for (const char* op : {"max", "squares", "norm"}) {
      expect_ok(measure(GetParam().mutant(op, Type::f32),
                        mutant_case(Flaw::none, op, Type::f32, size), {.seed = seed}));
    }
  }
}

TEST_P(OnDevice, WhatHidesAmongManyElementsIsCaughtAtEverySize) {
  for (const std::uint64_t size : {1001U, 100'003U, on_gpu() ? (1U << 24U) + 1 : (1U << 22U) + 1}) {
    for (const auto& [flaw, op] : hiders) {
      // An f32 total past 2^24 has no digit for one element, unless that is a probe's own.
      if (flaw == Flaw::loses_one && size > 1U << 24U) continue;
      const CaseResult result =
          measure(GetParam().mutant(op, Type::f32), mutant_case(flaw, op, Type::f32, size));
      EXPECT_EQ(name_of(result.status), "wrong_result") << result.name;
    }
  }
}

TEST_P(OnDevice, AnEdgeCaseFailsOnlyWhenItIsAskedFor) {
  const auto status = [&](const char* op, Flaw flaw, EdgeCase edge_case,
                          std::uint64_t size = 10'007) {
    return name_of(measure(GetParam().mutant(op, Type::f32), mutant_case(flaw, op, Type::f32, size),
                           {.seed = 1, .edge_case = edge_case})
                       .status);
  };
  for (const auto& [flaw, edge_case] : {std::pair{Flaw::needs_alignment, EdgeCase::unaligned},
                                        {Flaw::drops_nan, EdgeCase::nan},
                                        {Flaw::flushes_subnormals, EdgeCase::subnormals},
                                        {Flaw::clamps_large_values, EdgeCase::large_values},
                                        {Flaw::clamps_large_values, EdgeCase::infinities}}) {
    for (const char* op : {"add", "sum", "dot"}) {
      EXPECT_EQ(status(op, flaw, EdgeCase::none), "ok") << op << ' ' << name_of(edge_case);
      EXPECT_EQ(status(op, Flaw::none, edge_case), "ok") << op << ' ' << name_of(edge_case);
      EXPECT_EQ(status(op, flaw, edge_case), "wrong_result") << op << ' ' << name_of(edge_case);
    }
  }
  if (!on_gpu()) return;
  const std::string_view large =
      status("sum", Flaw::counts_in_32_bits, EdgeCase::large_count, (1ULL << 31U) + 1027);
  if (large == "out_of_memory") GTEST_SKIP() << "no room for 2^31 elements";
  EXPECT_EQ(large, "wrong_result");
}

TEST_P(OnDevice, EveryMutantIsCaught) {
  for (const auto& [flaw, op, type, reason] : trials) {
    const CaseResult result =
        measure(GetParam().mutant(op, type), mutant_case(flaw, op, type, 10'007));
    EXPECT_EQ(name_of(result.status), "wrong_result") << result.name;
    EXPECT_THAT(result.reason, HasSubstr(reason)) << result.name;
    EXPECT_TRUE(result.rounds.empty()) << result.name;
  }
}

TEST_P(OnDevice, ASmallLossInALargeSumIsCaught) {
  const std::uint64_t large = on_gpu() ? 1U << 28U : 1U << 22U;
  const Kernel kernel = GetParam().mutant("dot", Type::f32);
  for (const auto& [flaw, size] :
       {std::pair{Flaw::loses_the_last_256, std::uint64_t{1} << 20U},
        std::pair{Flaw::loses_one, large}, std::pair{Flaw::doubles_one, large}}) {
    EXPECT_THAT(measure(kernel, mutant_case(flaw, "dot", Type::f32, size)).reason,
                HasSubstr(at_once))
        << size;
  }
}

}  // namespace warpgauge::testing
