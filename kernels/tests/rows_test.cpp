// Row operations: right kernels pass with no stated tolerance, and each flaw fails for its reason.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include "device_test.hpp"
#include "plan/options.hpp"
#include "row_mutants.hpp"
#include "testing/trial_rate.hpp"

namespace warpgauge::testing {
namespace {

using ::testing::AllOf;
using ::testing::ContainsRegex;
using ::testing::HasSubstr;

constexpr std::array row_types{Type::f32, Type::f16, Type::bf16};

// Those of `--preset rows`, the smallest first.
std::vector<MatrixShape> preset_shapes(Backend backend) {
  auto shapes =
      parse_run_options({{{"preset", "rows"}, {"device", backend == Backend::cpu ? "cpu" : "0"}}})
          .sweep.shapes;
  std::ranges::sort(shapes, {}, [](const MatrixShape& shape) { return shape.rows * shape.cols; });
  return shapes;
}

CaseId row_case(const std::string& op, Type type, const MatrixShape& shape) {
  return {.op = op,
          .variant = "mutant",
          .type = type,
          .size = shape.rows * shape.cols,
          .axes = {{"cols", shape.cols}}};
}

struct RowKernel {
  const char* op;
  RowWay way;
  const char* reason = "";
};

constexpr auto right_row_kernels = std::to_array<RowKernel>({
    {"softmax", RowWay::two_pass, "two-pass, with fast exp2"},
    {"softmax", RowWay::online, "online"},
    {"softmax", RowWay::scales_first, "scaled before the maximum"},
    {"rmsnorm", RowWay::rounds_before_the_weight, "rounding before the weight"},
    {"layernorm", RowWay::welford, "Welford's"},
    {"layernorm", RowWay::scales_and_shifts, "as x * scale + shift"},
});

constexpr const char* on_ordinary_rows = "\\((Rows of small whole numbers|Random rows), ";

constexpr auto flawed_row_kernels = std::to_array<RowKernel>({
    {"softmax", RowWay::all_zeros, "Got 0, .*first launch"},
    {"softmax", RowWay::no_maximum, "holds large values.* maximum is subtracted"},
    {"softmax", RowWay::maximum_from_zero, "may start from 0"},
    {"softmax", RowWay::drops_the_last_term,
     "but for its last element. An element may be left out"},
    {"softmax", RowWay::online_from_infinity, "Got NaN.*a long run of -infinity at its start"},
    {"softmax", RowWay::loses_a_warp, on_ordinary_rows},
    {"rmsnorm", RowWay::no_eps, "eps may be missing|Random rows"},
    {"rmsnorm", RowWay::drops_the_tail, "but for its last element. An element may be left out"},
    {"rmsnorm", RowWay::spills_into_the_next_row, "Got NaN.* may read out of bounds"},
    {"rmsnorm", RowWay::sums_in_f16, "overflows in f16|16 bits|Rows of small whole|Random rows"},
    {"rmsnorm", RowWay::sums_in_bf16, "16 bits|Rows of small whole|Random rows"},
    {"rmsnorm", RowWay::shifts_the_weight, "column 4095\\]"},
    {"layernorm", RowWay::textbook_variance, "large (a )?mean.* variance may be taken as E"},
    {"layernorm", RowWay::clamped_textbook_variance,
     "large (a )?mean.* variance may be taken as E"},
    {"layernorm", RowWay::padded_variance, "padding lanes"},
    {"layernorm", RowWay::unbiased_variance, on_ordinary_rows},
    {"layernorm", RowWay::no_bias, "first launch"},
});

}  // namespace

TEST_P(Rows, RightKernelsPassAtEveryShapeAndType) {
  for (const auto& [op, way, name] : right_row_kernels) {
    row_way = way;
    std::string shares;
    for (const Type type : row_types) {
      double largest_share = 0;
      for (const MatrixShape& shape : preset_shapes(GetParam().backend)) {
        for (std::uint64_t seed = 1; seed <= static_cast<std::uint64_t>(trial_count(1, 5));
             ++seed) {
          const CaseResult result =
              measure(GetParam().row_mutant(op, type), row_case(op, type, shape), {.seed = seed});
          expect_ok(result);
          if (result.accuracy)
            largest_share =
                std::max(largest_share, result.accuracy->error / result.accuracy->bound);
        }
      }
      EXPECT_GT(largest_share, 0);
      shares += fmt::format(" {} {:.3f}", name_of(type), largest_share);
    }
    fmt::print("Largest error over its bound, {} {}:{}\n", op, name, shares);
  }
}

TEST_P(Rows, RightKernelsTakeEveryEdgeCase) {
  using enum EdgeCase;
  for (const auto& [op, way, name] : right_row_kernels) {
    row_way = way;
    for (const Type type : row_types) {
      const Kernel kernel = GetParam().row_mutant(op, type);
      for (const std::uint64_t cols : {1, 2, 3, 7, 33, 257})
        expect_ok(
            measure(kernel, row_case(op, type, {37, cols}), {.seed = cols, .edge_case = sizes}));
      for (const EdgeCase edge_case :
           {unaligned, nan, infinities, signed_zeros, subnormals, large_values})
        expect_ok(measure(kernel, row_case(op, type, {3, 1001}), {.edge_case = edge_case}));
    }
  }
}

TEST_P(Rows, EachFlawFailsAPlainRunForItsOwnReason) {
  for (const auto& [op, way, reason] : flawed_row_kernels) {
    row_way = way;
    for (const Type type : row_types) {
      // At 128 columns it is 0.4% of the result, which is one rounding in bf16.
      if (way == RowWay::unbiased_variance && type == Type::bf16) continue;
      CaseResult result;
      for (const MatrixShape& shape : preset_shapes(GetParam().backend)) {
        if (result.status != Status::wrong_result)
          result = measure(GetParam().row_mutant(op, type), row_case(op, type, shape));
      }
      EXPECT_EQ(name_of(result.status), "wrong_result")
          << static_cast<int>(way) << " " << result.name;
      EXPECT_THAT(result.reason, AllOf(ContainsRegex(reason), HasSubstr("at y[row ")))
          << static_cast<int>(way) << " " << result.name;
    }
  }
}

TEST_P(Rows, TheBuiltInKernelsAreRightAndBatchInvariant) {
  for (const char* op : {"softmax", "rmsnorm", "layernorm"}) {
    for (const Type type : row_types) {
      if (!on_gpu() && type != Type::f32) continue;
      for (const CaseId& id : cases(op, type, 5000, {100})) {
        const CaseResult result = measure(id, {.seed = 2, .bits = true});
        expect_ok(result);
        const BitStability bits = result.bits.value_or(BitStability{});
        EXPECT_THAT((std::array{bits.launches, bits.places, bits.row_counts, bits.alignments}),
                    ::testing::Each(true))
            << result.name;
      }
    }
  }
}

TEST_P(Rows, EachCauseOfUnstableBitsIsNamed) {
  std::uint64_t seed = 0;  // under one seed, a case is examined once
  for (const std::string op : {"softmax", "rmsnorm", "layernorm"}) {
    // This RMSNorm rounds twice, and so hides its order best. The CPU has time for no more.
    if (!on_gpu() && op != "rmsnorm") continue;
    for (const Type type : {Type::f32, Type::bf16}) {
      const auto bits_of = [&](RowWay way) {
        row_way = way;
        const CaseResult result = measure(GetParam().row_mutant(op, type),
                                          row_case(op, type, {16, on_gpu() ? 4096U : 2048U}),
                                          {.seed = ++seed, .bits = true});
        expect_ok(result);
        const BitStability bits = result.bits.value_or(BitStability{});
        std::string found;
        for (const BitProperty& property : bit_properties) {
          if (bits.*property.held == false) found += property.title;
        }
        return found +
               (bits.differs_from_rows > 0 ? fmt::format(" {}", bits.differs_from_rows) : "");
      };
      SCOPED_TRACE(fmt::format("{} {}", op, name_of(type)));
      EXPECT_EQ(bits_of(RowWay::two_pass), "");
      EXPECT_EQ(bits_of(RowWay::other_block_from_256_rows), "number of rows 256");
      EXPECT_EQ(bits_of(RowWay::splits_by_the_rows), "number of rows 12");
      EXPECT_EQ(bits_of(RowWay::packs_when_aligned), "alignment");
      EXPECT_EQ(bits_of(RowWay::adds_by_atomics), "launch");
    }
  }
}

TEST_P(Rows, ABrokenPromiseIsAWrongResult) {
  std::uint64_t seed = 0;
  const auto reason_for = [&](RowWay way, bool Variant::*promise, std::uint64_t cols) {
    row_way = way;
    Kernel kernel = GetParam().row_mutant("rmsnorm", Type::bf16);
    kernel.variant.*promise = true;
    const CaseResult result =
        measure(kernel, row_case("rmsnorm", Type::bf16, {1, cols}), {.seed = ++seed});
    EXPECT_EQ(result.status, result.reason.empty() ? Status::ok : Status::wrong_result);
    return result.reason;
  };
  const std::uint64_t cols = on_gpu() ? 4096 : 2048;
  EXPECT_THAT(reason_for(RowWay::other_block_from_256_rows, &Variant::batch_invariant, cols),
              HasSubstr("differs from 256 rows"));
  EXPECT_THAT(reason_for(RowWay::adds_by_atomics, &Variant::deterministic, cols),
              HasSubstr("promises to be deterministic"));
  EXPECT_EQ(reason_for(RowWay::other_block_from_256_rows, &Variant::deterministic, cols), "");
  EXPECT_EQ(reason_for(RowWay::packs_when_aligned, &Variant::batch_invariant, cols), "");
}

}  // namespace warpgauge::testing
