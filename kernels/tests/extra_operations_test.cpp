// Triad, argmax and rowsum, and the references that they are held to.
#include "base/random.hpp"
#include "device_test.hpp"
#include "worker/registry.hpp"

namespace warpgauge::testing {
namespace {

constexpr std::array operations{"triad", "argmax", "rowsum"};

CaseId with_cols(CaseId id, std::uint64_t cols) {
  if (!id.axes.empty()) id.axes = {{"cols", cols}};
  return id;
}

}  // namespace

TEST_P(OnDevice, TriadScalesItsSecondVector) {
  for (const CaseId& id : cases("triad", Type::f32, 2))
    EXPECT_EQ(compute(id, {{.tail = {1, 2}}, {.tail = {10, -20}}}), (std::vector<Exact>{31, -58}));
}

TEST_P(OnDevice, ExtraOperationsAreRightOnAnySizeWidthAndBlock) {
  for (std::uint64_t seed = 1; seed <= 20; ++seed) {
    Random random(seed);
    for (const char* op : operations) {
      for (const Type type : element_types) {
        if (type == Type::i32 && op == operations[0]) continue;
        const std::uint64_t size = 1 + random.below(2ULL << random.below(on_gpu() ? 22 : 12));
        const std::uint64_t cols = (1 + random.below(2ULL << random.below(on_gpu() ? 16 : 8)))
                                   << 3 * random.below(2);
        for (const CaseId& id : cases(op, type, size, {32 * (1 + random.below(32)), automatic}))
          expect_ok(measure(with_cols(id, cols), {.seed = seed}));
      }
    }
  }
}

TEST_P(OnDevice, ExtraOperationsTakeEveryEdgeCase) {
  using enum EdgeCase;
  for (const char* op : operations) {
    for (const Type type : {Type::f32, Type::f64, Type::f16}) {
      for (const CaseId& id : cases(op, type, 20'011)) {
        for (const EdgeCase edge_case :
             {unaligned, nan, infinities, signed_zeros, subnormals, large_values})
          expect_ok(measure(id, {.seed = 1, .edge_case = edge_case}));
      }
    }
  }
}

TEST_P(OnDevice, ExtraOperationsFailAKernelThatMissesTheLastElement) {
  for (const char* op : operations) {
    const CaseId id = with_cols(cases(op, Type::f32, 70'001).front(), 70'001);
    const Kernel& right = find_kernel(GetParam().backend, id);
    Kernel wrong = right;
    wrong.enqueue = [&](const Call& call) {
      Problem shorter = call.problem;
      --shorter.size;
      if (!id.axes.empty()) --shorter.axes[0].value;
      right.enqueue({shorter, call.plan, call.input_data, call.output_data, call.scratch_data,
                     call.stream_handle});
    };
    EXPECT_EQ(name_of(measure(wrong, id).status), "wrong_result") << op;
  }
}

TEST_P(OnDevice, ARowNeedsAColumn) {
  for (const CaseId& id : cases("rowsum", Type::f32, 100)) {
    const CaseResult result = measure(with_cols(id, 0));
    EXPECT_NE(result.reason.find("at least one column"), std::string::npos) << result.reason;
  }
}

}  // namespace warpgauge::testing
