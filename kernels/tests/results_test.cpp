// Every built-in variant, against the ways in which reductions go wrong in the field.
#include <numeric>

#include "base/random.hpp"
#include "device_test.hpp"
#include "worker/registry.hpp"

namespace warpgauge::testing {
namespace {

constexpr std::array vector_operations{"add", "dot", "dot3", "sum"};
const Vector ones{1};

Vector counting(double first, std::size_t count) {
  Vector vector{.tail = std::vector<double>(count)};
  std::iota(vector.tail.begin(), vector.tail.end(), first);
  return vector;
}

}  // namespace

TEST_P(OnDevice, GivesTheClassicAnswers) {
  for (const Type type : element_types) {
    expect_total(cases("sum", type, 12), {counting(1, 12)}, 78);
    expect_total(cases("dot3", type, 3), {counting(1, 3), counting(4, 3), counting(7, 3)}, 270);
    expect_total(cases("add", type, 1), {{1}, {4}}, 5);
    for (const CaseId& id : cases("add", type, 5)) {
      EXPECT_EQ(compute(id, {counting(1, 5), {.tail = {10, 20, 30, 40, 50}}}),
                (std::vector<Exact>{11, 22, 33, 44, 55}))
          << case_name(id);
    }
    const CaseId naive = cases("add", type, 100).front();
    EXPECT_EQ(compute(naive, {{5}, {2}}, true), std::vector<Exact>(100, 7)) << case_name(naive);
  }
}

TEST_P(OnDevice, TinyInputsAreExactWithPoisonBehind) {
  for (const char* op : vector_operations) {
    for (const Type type : element_types) {
      for (const std::uint64_t size : {1, 2, 3}) {
        for (const CaseId& id : cases(op, type, size)) expect_ok(measure(id));
      }
    }
  }
}

TEST_P(OnDevice, EveryBlockSizeCountsEveryElement) {
  std::vector<std::uint64_t> blocks{1, 2, 31, 32, 33, 64, 128, 256, 512, 1023, 1024};
  if (on_gpu()) {
    blocks.resize(1024);
    std::iota(blocks.begin(), blocks.end(), 1);
  }
  blocks.push_back(automatic);
  expect_total(cases("sum", Type::f32, 1'000'003, blocks), {ones}, 1'000'003);
}

TEST_P(OnDevice, TheTailIsCountedOnce) {
  for (const Type type : element_types) {
    for (const std::uint64_t size : {4097, 4098, 4099, 4103, 1'111'111}) {
      expect_total(cases("sum", type, size, {64, automatic}), {ones}, size);
      expect_total(cases("dot", type, size, {64, automatic}), {ones, ones}, size);
    }
  }
}

TEST_P(OnDevice, HalvingKeepsEverySlotOfAnUnevenBlock) {
  expect_total(cases("sum", Type::f32, 1000, {96, 100, 1000}), {ones}, 1000);
  for (const char* op : vector_operations) {
    for (const CaseId& id : cases(op, Type::f64, 10'007, {96, 100, 1000})) expect_ok(measure(id));
  }
}

TEST_P(OnDevice, CountsPassThirtyTwoBits) {
  if (!on_gpu()) GTEST_SKIP() << "takes 8 GiB and up; the CPU kernels have no 32-bit index";
  constexpr double marker = 1000;
  for (const Type type : {Type::i32, Type::f64}) {
    for (const std::uint64_t size : {(1ULL << 31U) - 1, (1ULL << 31U) + 1, (1ULL << 32U) + 1}) {
      try {
        expect_total(cases("sum", type, size), {{1, {marker}}}, size - 1 + marker);
        if (type == Type::i32)
          expect_total(cases("dot", type, size), {{1, {marker}}, ones}, size - 1 + marker);
      } catch (const DeviceFault& fault) {
        ASSERT_EQ(name_of(fault.status()), "out_of_memory") << fault.what();
        GTEST_SKIP() << fault.what();
      }
    }
  }
}

TEST_P(OnDevice, AddPassesThirtyTwoBits) {
  if (!on_gpu()) GTEST_SKIP() << "takes 24 GiB; the CPU kernels have no 32-bit index";
  for (const CaseId& id : cases("add", Type::bf16, (1ULL << 32U) + 1)) {
    const CaseResult result = measure(id);
    if (result.status == Status::out_of_memory) GTEST_SKIP() << result.reason;
    expect_ok(result);
  }
}

TEST_P(OnDevice, ASizeBeyondMemoryIsOutOfMemory) {
  const CaseResult result = measure({"sum", "tuned", Type::f64, 1ULL << 44U});
  EXPECT_EQ(name_of(result.status), "out_of_memory");
  EXPECT_NE(result.reason.find("needs 128 TiB"), std::string::npos) << result.reason;
  expect_ok(measure({"sum", "tuned", Type::f64, 1000}));
}

TEST_P(OnDevice, PartialSumsAreWiderThanTheElements) {
  expect_total(cases("sum", Type::i32, 4), {{0x1p30}}, 4'294'967'296);
  expect_total(cases("sum", Type::i32, 100'000, {256}), {counting(0, 100'000)}, 4'999'950'000);
  expect_total(cases("sum", Type::f16, 100'000), {ones}, 100'000);
  expect_total(cases("dot", Type::bf16, 1001), {{17}, {17}}, 289 * 1001);
}

TEST_P(OnDevice, NoSumStallsAtTwoToTheTwentyFour) {
  expect_total(cases("sum", Type::f32, 1U << 25U), {ones}, 33'554'432);
}

TEST_P(OnDevice, UnalignedVectorsGiveTheAlignedAnswer) {
  std::vector<Offsets> placements{{.output = 1}, {{1, 1, 1}, 1}, {{1, 2, 3}, 3}};
  for (std::size_t input = 0; input < 3; ++input) {
    for (const std::uint64_t offset : {1, 2, 3})
      placements.emplace_back().inputs.at(input) = offset;
  }
  for (const char* op : vector_operations) {
    for (const Type type : element_types) {
      for (const CaseId& id : cases(op, type, 1027)) {
        for (const Offsets& offsets : placements)
          expect_ok(measure(id, {.seed = 1, .offsets = offsets}));
      }
      // Sizes that the tuned sum would give to a cluster, and to many blocks.
      for (const std::uint64_t size : {20'011, on_gpu() ? 3'000'017 : 40'009}) {
        expect_ok(measure({op, "tuned", type, size, automatic, automatic, automatic, Cache::hot},
                          {.seed = 1, .offsets = placements[2]}));
      }
    }
  }
}

TEST_P(OnDevice, ARightDotPassesAtEverySize) {
  for (std::uint64_t size = 1; size <= (on_gpu() ? 1U << 30U : 1U << 20U); size *= 2) {
    for (const CaseId& id : cases("dot", Type::f32, size)) expect_ok(measure(id));
  }
}

TEST_P(OnDevice, NoRightKernelFailsOnTwentySeeds) {
  for (std::uint64_t seed = 1; seed <= 20; ++seed) {
    Random random(seed);
    for (const char* op : vector_operations) {
      for (const Type type : element_types) {
        const std::uint64_t size = 1 + random.below(2ULL << random.below(on_gpu() ? 24 : 15));
        for (CaseId id : cases(op, type, size, {1 + random.below(1024), automatic})) {
          expect_ok(measure(id, {.seed = seed}));
          if (!on_gpu() || id.variant != "tuned") continue;
          id.items = 1U << random.below(3);
          if (id.block != automatic) id.grid = 16 + random.below(5000);
          expect_ok(measure(id, {.seed = seed}));
        }
      }
    }
  }
}

TEST_P(OnDevice, EveryVariantWithoutAtomicsGivesTheSameBitsEachTime) {
  for (const std::uint64_t size : {1000, 30'011, 1'000'003}) {
    for (const CaseId& id : cases("dot", Type::f32, size)) {
      if (id.variant == "cub-atomic") continue;
      const Accuracy first = measure(id).accuracy.value_or(Accuracy{});
      EXPECT_TRUE(first.deterministic) << case_name(id);
      EXPECT_EQ(measure(id).accuracy.value_or(Accuracy{}).result_hash, first.result_hash)
          << case_name(id);
    }
  }
}

}  // namespace warpgauge::testing
