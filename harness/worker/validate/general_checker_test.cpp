// What the trial of a general operation catches, with kernels that each have one fault.
#include <gmock/gmock.h>

#include <algorithm>
#include <warpgauge/cpu.hpp>

#include <map>
#include <numeric>
#include <set>
#include "worker/cpu/cpu_device.hpp"
#include "worker/measure_case.hpp"

namespace warpgauge {
namespace {

using ::testing::HasSubstr;

// y += x in place, and the total of x. The last element of y is left alone.
void refer(general::Arrays& v) {
  const general::Input& x = v.input("x");
  general::Sum total;
  for (std::uint64_t i = 0; i < x.size(); ++i) {
    total += x[i];
    if (i + 1 < x.size()) v.output("y").expect(i, x[i] + v.input("y")[i]);
  }
  v.output("total").expect(0, total);
}

const NewOperation both(
    {.name = "both",
     .buffers = {{"x"}, {"y", general::Role::both}, {"total", general::Role::output, general::one}},
     .reference = refer});
const NewOperation forgetful(
    {.name = "forgetful",
     .buffers = {{"x"}, {"y", general::Role::both}, {"total", general::Role::output}},
     .reference = refer});

void work(
    const Call& call, const std::function<float(std::uint64_t, float)>& term =
                          [](std::uint64_t, float x) { return x; }) {
  const float* const x = call.buffer<float>("x");
  auto* const y = call.buffer<float>("y");
  double total = 0;
  for (std::uint64_t i = 0; i < call.problem.size; ++i) {
    total += term(i, x[i]);
    if (i + 1 < call.problem.size) y[i] += x[i];
  }
  *call.buffer<float>("total") = static_cast<float>(total);
}

CaseResult measured(void (*enqueue)(const Call&), Cache cache = Cache::hot,
                    EdgeCase edge_case = EdgeCase::none, const std::string& op = "both") {
  const Kernel kernel{{op, "own"}, Backend::cpu, Type::f32, [](const Problem&) { return Plan{}; },
                      nullptr,     enqueue};
  References references;
  return measure_case(*open_cpu_device(/*most_placements=*/4), kernel,
                      {.op = op, .variant = "own", .size = 50'001, .cache = cache},
                      {.edge_case = edge_case}, references)
      .result;
}

TEST(GeneralForm, ARightKernelPassesHotColdAndThroughTheEdgeCases) {
  const auto right = [](const Call& call) { work(call); };
  for (const Cache cache : {Cache::hot, Cache::cold}) EXPECT_EQ(measured(right, cache).reason, "");
  EXPECT_EQ(measured(right).bytes_moved, 3 * 4 * 50'001 + 4);
  for (const EdgeCase edge_case : {EdgeCase::unaligned, EdgeCase::nan, EdgeCase::infinities,
                                   EdgeCase::subnormals, EdgeCase::large_values})
    EXPECT_EQ(measured(right, Cache::cold, edge_case).reason, "") << name_of(edge_case);
}

TEST(GeneralForm, EveryBufferMovesBetweenSamplesAndEachScratchIsPrepared) {
  for (const Cache cache : {Cache::cold, Cache::hot}) {
    std::map<std::string, std::set<void*>> places;
    std::set<void*> prepared;
    const auto enqueue = [&](const Call& call) {
      for (const general::BufferView& view : call.buffers) places[view.name].insert(view.data);
      places["scratch"].insert(call.scratch_data);
      if (*call.scratch<int>() == 7) work(call);
    };
    const Kernel kernel{{"both", "own"},
                        Backend::cpu,
                        Type::f32,
                        [](const Problem&) { return Plan{.scratch_bytes = sizeof(int)}; },
                        [&](const Call& call) {
                          EXPECT_TRUE(prepared.insert(call.scratch_data).second);
                          *call.scratch<int>() = 7;
                        },
                        enqueue};
    References references;
    EXPECT_EQ(measure_case(*open_cpu_device(4), kernel,
                           {.op = "both", .size = 1001, .cache = cache}, {}, references)
                  .result.reason,
              "");
    EXPECT_EQ(places["scratch"], prepared);
    // A hot sample warms the cache on a spare of what it changes in place.
    for (const auto& [name, own] : places)
      EXPECT_EQ(own.size(), name == "y" && cache == Cache::hot ? 8 : 4) << name;
  }
}

TEST(GeneralForm, OnlyOutputsWithAnErrorAreJudgedAgainForAnotherDepth) {
  References references;
  const auto consultations = [&](std::uint64_t depth) {
    const Kernel kernel{{"both", "own"}, Backend::cpu,
                        Type::f32,       [=](const Problem&) { return Plan{.depth = depth}; },
                        nullptr,         [](const Call& call) { work(call); }};
    int count = 0;
    const MeasureSettings settings{.on_reference = [&](bool begins) { count += begins ? 1 : 0; }};
    measure_case(*open_cpu_device(), kernel, {.op = "both", .variant = "own", .size = 1001},
                 settings, references);
    return count;
  };
  const int first = consultations(10);
  EXPECT_EQ(consultations(10), 0);
  EXPECT_THAT(consultations(20), ::testing::AllOf(::testing::Gt(0), ::testing::Lt(first)));
}

TEST(GeneralForm, EachFaultIsNamed) {
  const std::vector<std::pair<void (*)(const Call&), const char*>> faults{
      {[](const Call& c) { work(c, [](std::uint64_t i, float x) { return i == 31'337 ? 0 : x; }); },
       "at total[0]"},
      {[](const Call& c) {
         work(c, [](std::uint64_t, float x) { return static_cast<float>(Half(x)); });
       },
       "Input of 0s"},
      {[](const Call& c) {
         work(c);
         c.buffer<float>("y")[c.problem.size - 1] += 1;
       },
       "at y[50000]"},
      {[](const Call& c) {
         work(c);
         c.buffer<float>("y")[c.problem.size + 2] = 0;
       },
       "outside 'y', 3 elements past"},
      {[](const Call& c) {
         work(c);
         c.buffer<float>("x")[7] += 1;
       },
       "changed 'x'"},
      {[](const Call& c) {
         const float held = *c.buffer<float>("total");
         work(c);
         *c.buffer<float>("total") += held;
       },
       "adding to what the output held"},
      {[](const Call& c) {
         static int launches = 0;
         if (++launches <= 2) work(c);
       },
       "while timed"},
      {[](const Call& c) { std::ignore = c.buffer<double>("x"); }, "'x' holds f32"},
      {[](const Call& c) { std::ignore = c.buffer<float>("z"); }, "no buffer 'z'"},
  };
  for (const auto& [enqueue, cause] : faults) {
    const CaseResult result = measured(enqueue);
    EXPECT_THAT(result.reason, HasSubstr(cause));
    EXPECT_TRUE(is_failure(result.status) && result.rounds.empty()) << cause;
  }
}

TEST(GeneralForm, ADroppedNanShowsOnlyAsAnEdgeCase) {
  const auto drops = [](const Call& c) {
    work(c, [](std::uint64_t, float x) { return std::isnan(x) ? 0 : x; });
  };
  EXPECT_EQ(measured(drops).status, Status::ok);
  EXPECT_EQ(measured(drops, Cache::cold, EdgeCase::nan).status, Status::wrong_result);
}

TEST(GeneralForm, AReferenceThatLeavesAnOutputOutIsBlamed) {
  EXPECT_THAT(
      measured([](const Call& c) { work(c); }, Cache::hot, EdgeCase::none, "forgetful").reason,
      HasSubstr("in the operation's reference: it expects nothing of total[1]"));
}

// x / sqrt(the sum of the squares), with no tolerance stated.
const NewOperation unit({.name = "unit",
                         .roundings = 2,
                         .buffers = {{"x"}, {"y", general::Role::output}},
                         .reference = [](general::Arrays& v) {
                           const general::Input& x = v.input("x");
                           general::Sum squares;
                           for (std::uint64_t i = 0; i < x.size(); ++i) squares += x[i] * x[i];
                           const Exact length = std::sqrt(squares.value() + 1);
                           for (std::uint64_t i = 0; i < x.size(); ++i)
                             v.output("y").expect(i, x[i] / length);
                         }});

template <std::uint64_t Lost>
void make_unit(const Call& call) {
  const std::span x(call.input<float>(0), call.problem.size);
  const float length = std::sqrt(std::inner_product(x.begin(), x.end() - Lost, x.begin(), 0.F) + 1);
  std::ranges::transform(x, call.output<float>(), [&](float each) { return each / length; });
}

TEST(GeneralChecker, ARightNormPassesWithItsSumsErrorAndAtEveryEdge) {
  using enum EdgeCase;
  for (const EdgeCase edge_case : {none, nan, infinities, subnormals, large_values, large_count})
    EXPECT_EQ(measured(make_unit<0>, Cache::hot, edge_case, "unit").reason, "");
  for (const EdgeCase edge_case : {none, large_count})
    EXPECT_EQ(measured(make_unit<1>, Cache::hot, edge_case, "unit").status, Status::wrong_result);
}

TEST(GeneralChecker, TheShortcutForALargeCountSeesTheMiddleToo) {
  const auto misses_one = [](const Call& call) {
    make_unit<0>(call);
    call.output<float>()[25'000] = 1;
  };
  EXPECT_THAT(measured(misses_one, Cache::hot, EdgeCase::large_count, "unit").reason,
              HasSubstr("y[25000]"));
}

TEST(GeneralChecker, TheShortcutForALargeCountKnowsAnIndex) {
  const auto reason_for = [](void (*enqueue)(const Call&)) {
    return measured(enqueue, Cache::hot, EdgeCase::large_count, "argmax").reason;
  };
  EXPECT_EQ(reason_for([](const Call& call) { *call.output<std::int64_t>() = 50'000; }), "");
  EXPECT_NE(reason_for([](const Call& call) { *call.output<std::int64_t>() = 49'999; }), "");
  EXPECT_NE(reason_for([](const Call& call) { *call.output<std::int64_t>() = 50'000 % 32768; }),
            "");
}

TEST(GeneralChecker, AnArgmaxThatRanksTheTwoZerosIsNamed) {
  const auto by_total_order = [](const Call& call) {
    const std::span x(call.input<float>(0), call.problem.size);
    const auto less = [](float one, float other) {
      return one < other || (one == other && std::signbit(one) && !std::signbit(other));
    };
    *call.output<std::int64_t>() = std::ranges::max_element(x, less) - x.begin();
  };
  EXPECT_EQ(measured(by_total_order, Cache::hot, EdgeCase::none, "argmax").reason, "");
  EXPECT_THAT(measured(by_total_order, Cache::hot, EdgeCase::signed_zeros, "argmax").reason,
              HasSubstr("Input of -0s, but for 0"));
}

}  // namespace
}  // namespace warpgauge
