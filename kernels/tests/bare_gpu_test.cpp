// Kernels on allocations of exactly their size, with nothing poisoned. The harness's guard bands
// and poison would hide a stray or uninitialised access from compute-sanitizer;
// scripts/sanitize-gpu runs these tests under it.
#include <gtest/gtest.h>

#include <algorithm>
#include <map>

#include "late_writer.hpp"
#include "plan/options.hpp"
#include "testing/gpu.hpp"
#include "worker/cuda/attributes.hpp"
#include "worker/cuda/handles.hpp"
#include "worker/cuda/service_kernels.hpp"
#include "worker/reference/arrays.hpp"
#include "worker/reference/row_formula.hpp"
#include "worker/reference/values.hpp"
#include "worker/registry.hpp"

namespace warpgauge::testing {
namespace {

// One case, on a stream and in memory of its own.
class BareCase {
 public:
  BareCase(const CaseId& id, const DeviceInfo& info, std::uint64_t offset = 0,
           std::uint64_t seed = 1)
      : kernel_(find_kernel(Backend::cuda, id)),
        problem_(problem_of(id, info)),
        plan_(kernel_.plan(problem_)),
        workload_{&find_operation(id.op), id.type, id.size, Pattern::exact, seed},
        shapes_(shapes_of(operation(), id.type, problem_)) {
    call_.stream_handle = stream_.get();
    if (shapes_.empty()) {
      expected_ = compute_expected(workload_);
      workload_.seed = expected_.seed;
      for (const FillPattern& content : workload_.inputs()) add_input(content, id.size, offset);
      result_ = {nullptr, result_type(operation().form, id.type),
                 operation().form == Form::elementwise ? id.size : 1};
    } else if (operation().row != nullptr) {
      const RowLayout all{RowSet::random, problem_.cols(), problem_.rows(), problem_.rows()};
      for (const ArrayShape& shape : shapes_) {
        const bool is_matrix = shape.buffer->length == rowwise::per_cell;
        patterns_.push_back({.type = shape.type,
                             .key = seed + patterns_.size(),
                             .rows = is_matrix ? all : RowLayout{RowSet::weights, all.cols}});
        if (shape.is_read()) add_input(patterns_.back(), shape.count, offset);
      }
      result_ = shapes_.back();
      call_.scalars = operation().scalars;
    } else {
      // A built-in general operation has an input and an output.
      inputs_.emplace_back(shapes_.at(0), problem_, TestInput{"", Pattern::random}, seed, 0);
      add_input(inputs_[0].content().value_or(FillPattern{}), shapes_[0].count, offset);
      result_ = shapes_.at(1);
    }
    call_.output_data = allocate(result_.size_bytes());
    if (plan_.scratch_bytes > 0) call_.scratch_data = allocate(plan_.scratch_bytes);
    if (kernel_.prepare != nullptr) kernel_.prepare(call_);
  }

  void launch() { kernel_.enqueue(call_); }

  [[nodiscard]] std::vector<std::byte> result() const {
    check_cuda(cudaGetLastError());
    check_cuda(cudaStreamSynchronize(stream_.get()));
    std::vector<std::byte> bytes(result_.size_bytes());
    check_cuda(cudaMemcpy(bytes.data(), call_.output_data, bytes.size(), cudaMemcpyDeviceToHost));
    return bytes;
  }

  [[nodiscard]] bool is_right() const {
    const std::vector<std::byte> bytes = result();
    if (operation().row != nullptr) return are_right_rows(bytes);
    if (!shapes_.empty()) {
      const std::vector<std::vector<std::byte>> outputs{{}, bytes};
      return !judge_arrays(operation(), problem_, {plan_.depth}, shapes_, inputs_, outputs)
                  .worst.is_wrong();
    }
    if (operation().form == Form::elementwise) {
      return !compare_elements(workload_, 0, bytes.data(), result_.count).is_wrong();
    }
    return !deviation_of(result_.type, bits_at(bytes.data(), result_.type, 0), expected_.value(), 0)
                .is_wrong();
  }

  // Terms that hide all the others from an exact sum's bounds, and so send it to its recount.
  template <typename T>
  void plant_cancelling_terms() {
    const std::array<T, 3> terms{0x1p120, 0x1p60, 1};
    const std::array<T, 3> taken_back{-0x1p120, -0x1p60, 2};
    const std::array<T, 6> ones{1, 1, 1, 1, 1, 1};
    T* const first = const_cast<T*>(call_.input<T>(0));
    check_cuda(cudaStreamSynchronize(stream_.get()));
    check_cuda(cudaMemset(first, 0, problem_.size * sizeof(T)));
    check_cuda(cudaMemcpy(first, terms.data(), sizeof terms, cudaMemcpyHostToDevice));
    check_cuda(cudaMemcpy(first + 3, taken_back.data(), sizeof terms, cudaMemcpyHostToDevice));
    if (T* const second = const_cast<T*>(call_.input<T>(1)); second != nullptr)
      check_cuda(cudaMemcpy(second, ones.data(), sizeof ones, cudaMemcpyHostToDevice));
    check_cuda(cudaDeviceSynchronize());
    expected_ = {.high = 3};
  }

  // The first launch loads the kernel, which would take longer than the writer does.
  [[nodiscard]] bool is_right_behind_a_late_writer() {
    launch();
    queue_late_writer(stream_.get(), const_cast<void*>(call_.input_data[0]), 1024);
    launch();
    return is_right();
  }

  // Twice, since the first launch must leave the scratch ready for the next.
  [[nodiscard]] bool is_right_twice() {
    launch();
    launch();
    return is_right();
  }

 private:
  [[nodiscard]] const Operation& operation() const { return *workload_.operation; }

  [[nodiscard]] bool are_right_rows(const std::vector<std::byte>& bytes) const {
    std::vector<Allowed> allowed(result_.count / problem_.rows());
    std::vector<std::span<Allowed>> outputs(shapes_.size());
    outputs.back() = allowed;
    for (std::uint64_t row = 0, i = 0; row < problem_.rows(); ++row) {
      allow_row(
          {operation(), workload_.type, problem_.cols(), {plan_.depth}, true, shapes_, patterns_},
          row, outputs);
      for (const Allowed& each : allowed) {
        if (!each.has(value_of<double>(result_.type, bits_at(bytes.data(), result_.type, i++))))
          return false;
      }
    }
    return true;
  }

  void add_input(const FillPattern& content, std::uint64_t count, std::uint64_t offset) {
    const std::size_t width = size_bytes(content.type);
    std::byte* const data = allocate((count + offset) * width) + offset * width;
    queue_fill({stream_.get(), 65536}, {BufferRegion{data, count, content}});
    *std::ranges::find(call_.input_data, nullptr) = data;
  }

  std::byte* allocate(std::uint64_t size_bytes) {
    return memory_.emplace_back(make_device_memory(size_bytes)).get();
  }

  const Kernel& kernel_;
  Problem problem_;
  Plan plan_;
  Workload workload_;
  std::vector<ArrayShape> shapes_;
  std::vector<FilledInput> inputs_;
  std::vector<FillPattern> patterns_;
  Expected expected_;
  ArrayShape result_;
  Stream stream_ = make_stream();
  std::vector<DeviceMemory<>> memory_;
  Call call_{problem_, plan_};
};

std::vector<CaseId> cases_of(OptionTexts options) {
  options.insert({{"ops", "all"},
                  {"variants", "all"},
                  {"axes", "cols=7,64,1000,20000,70000"},
                  {"blocks", "auto"},
                  {"types", "all"},
                  {"cache", "cold"}});
  std::vector<CaseId> ids =
      select_cases(parse_run_options({options}).sweep, catalog_entries(), Backend::cuda).cases;
  std::erase_if(ids, [](const CaseId& id) {
    return !find_kernel(Backend::cuda, id).plan(problem_of(id, {})).refusal.empty();
  });
  EXPECT_FALSE(ids.empty());
  return ids;
}

class Bare : public GpuTest {
  void SetUp() override {
    GpuTest::SetUp();
    if (!IsSkipped()) kept_ = make_device_memory(1);
  }

  // Small allocations share a page, which the driver would map and unmap for each case.
  DeviceMemory<> kept_;
};

TEST_F(Bare, EveryVariantKeepsInsideItsBuffers) {
  for (const CaseId& id : cases_of({{"sizes", "3,10007"}, {"blocks", "100,auto"}})) {
    EXPECT_TRUE(BareCase(id, live_info(0)).is_right_twice()) << case_name(id);
  }
}

// One block, a cluster and mailboxes, with each count of items; then the kernel with loops.
TEST_F(Bare, EveryTunedPathKeepsInsideItsBuffers) {
  for (const CaseId& id :
       cases_of({{"variants", "tuned,exact"}, {"sizes", "1027,5003,30011,300007"}})) {
    EXPECT_TRUE(BareCase(id, live_info(0)).is_right_twice()) << case_name(id);
  }
  for (const CaseId& id : cases_of({{"variants", "tuned,exact"},
                                    {"types", "i32,f16"},
                                    {"sizes", "30011"},
                                    {"blocks", "33"},
                                    {"grids", "1,70"},
                                    {"items", "4"}})) {
    EXPECT_TRUE(BareCase(id, live_info(0)).is_right_twice()) << case_name(id);
  }
}

TEST_F(Bare, AHeavyReductionsFewReadersKeepInsideTheirBuffers) {
  for (const CaseId& id : cases_of({{"ops", "argmax,dot,sum"},
                                    {"variants", "tuned,exact"},
                                    {"types", "f32,f64"},
                                    {"sizes", "5000011"}})) {
    EXPECT_TRUE(BareCase(id, live_info(0)).is_right_twice()) << case_name(id);
  }
}

TEST_F(Bare, EveryShortAddKeepsInsideItsBuffers) {
  const DeviceInfo info = live_info(0);
  for (const std::uint64_t least_kib : {0, 4, 64}) {
    for (CaseId id :
         cases_of({{"ops", "add"}, {"variants", "tuned"}, {"sizes", "1"}, {"items", "auto,2"}})) {
      // From a few blocks to thousands, with the longest rest.
      id.size = (least_kib * info.multiprocessors + 8) / 4 * 4096 / size_bytes(id.type) - 1;
      EXPECT_TRUE(BareCase(id, info).is_right_twice()) << case_name(id);
    }
  }
}

TEST_F(Bare, UnalignedVectorsKeepInsideTheirBuffers) {
  for (const CaseId& id : cases_of(
           {{"variants", "cub,tuned,exact"}, {"types", "f32,bf16"}, {"sizes", "9,33,20011"}})) {
    EXPECT_TRUE(BareCase(id, live_info(0), 1).is_right_twice()) << case_name(id);
  }
}

// Between them these launches are of every way and count of items, with and without clusters.
TEST_F(Bare, TunedRowsHaveTheSameBitsAtEveryLaunchAndAlignment) {
  DeviceInfo gpu = live_info(0);
  gpu.multiprocessors = 1;  // so that these few rows are enough to read ahead in
  DeviceInfo without_clusters = gpu;
  without_clusters.max_cluster_blocks = 0;
  const std::map<std::string, std::vector<Type>> types{
      {"softmax", {Type::f32, Type::bf16}},
      {"rmsnorm", {Type::f32, Type::f16}},
      {"layernorm", {Type::f32, Type::bf16}},
      {"rowsum", {Type::f32, Type::f64, Type::bf16}}};
  constexpr std::array<std::array<std::uint64_t, 2>, 7> launches{
      {{32, 2}, {64, 2}, {32, 4}, {128, 8}, {256, 4}, {512, 4}, {1024, 2}}};
  for (const auto& [op, its_types] : types) {
    for (const Type type : its_types) {
      for (const std::uint64_t cols : {5, 64, 255, 1024, 4091, 20000}) {
        CaseId id{op, "tuned", type, 5 * cols};
        id.axes = {{"cols", cols}};
        BareCase usual(id, gpu);
        EXPECT_TRUE(usual.is_right_twice()) << case_name(id);
        for (std::size_t i = 0; i < launches.size(); ++i) {
          id.block = launches.at(i)[0];
          id.items = launches.at(i)[1];
          const DeviceInfo& info = (i + cols) % 3 == 0 ? without_clusters : gpu;
          if (!find_kernel(Backend::cuda, id).plan(problem_of(id, info)).refusal.empty())
            id.items = automatic;
          BareCase other(id, info, i % 2 * i);
          other.launch();
          EXPECT_TRUE(other.result() == usual.result()) << case_name(id);
        }
      }
    }
  }
}

TEST_F(Bare, TheTunedSumIsRightWithoutClusters) {
  for (const std::uint64_t cluster_blocks :
       {std::uint64_t{0}, std::min<std::uint64_t>(8, largest_cluster_blocks())}) {
    DeviceInfo info = live_info(0);
    info.max_cluster_blocks = cluster_blocks;
    for (const CaseId& id :
         cases_of({{"ops", "sum,dot,dot3"}, {"variants", "tuned"}, {"sizes", "30011"}})) {
      EXPECT_TRUE(BareCase(id, info).is_right_twice())
          << case_name(id) << ", clusters of " << cluster_blocks;
    }
  }
}

TEST_F(Bare, TheTunedSumIsRightWithTheUnmeasuredShapes) {
  DeviceInfo info = live_info(0);
  info.architecture = 0;
  for (const CaseId& id : cases_of({{"ops", "sum,dot3"},
                                    {"variants", "tuned"},
                                    {"types", "f32"},
                                    {"sizes", "300007,20000003"}})) {
    EXPECT_TRUE(BareCase(id, info).is_right_twice()) << case_name(id);
  }
}

// Whole packs, packs with a rest, a full tile and just too many for one, in each width of element.
TEST_F(Bare, CubKeepsInsideItsBuffersWithPacks) {
  for (const CaseId& id : cases_of({{"ops", "add,sum,dot,dot3"},
                                    {"variants", "cub"},
                                    {"sizes", "8,4096,4097,8192,8195,16384,16387,32775,32776"}})) {
    EXPECT_TRUE(BareCase(id, live_info(0)).is_right_twice()) << case_name(id);
  }
  // Many tiles of packs, the last of them partial.
  for (const CaseId& id : cases_of(
           {{"ops", "sum,dot"}, {"variants", "cub"}, {"types", "f32"}, {"sizes", "4194308"}})) {
    EXPECT_TRUE(BareCase(id, live_info(0)).is_right_twice()) << case_name(id);
  }
}

TEST_F(Bare, TheExactSumsRecountKeepsInsideItsBuffers) {
  for (const CaseId& id : cases_of(
           {{"variants", "exact"}, {"types", "f32,f64"}, {"sizes", "1027,30011,130003,300007"}})) {
    BareCase bare(id, live_info(0));
    id.type == Type::f32 ? bare.plant_cancelling_terms<float>()
                         : bare.plant_cancelling_terms<double>();
    EXPECT_TRUE(bare.is_right_twice()) << case_name(id);
  }
}

using EarlyLaunch = GpuTest;

TEST_F(EarlyLaunch, EveryKernelWaitsForTheOneBeforeIt) {
  for (const CaseId& id : cases_of({{"variants", "tuned,exact"},
                                    {"types", "f32"},
                                    {"blocks", "64,auto"},
                                    {"sizes", "1000,30011,300007"}})) {
    EXPECT_TRUE(BareCase(id, live_info(0)).is_right_behind_a_late_writer()) << case_name(id);
  }
}

using TwoStreams = GpuTest;

TEST_F(TwoStreams, TunedKernelsWithSeparateScratchDoNotDisturbEachOther) {
  for (const CaseId& id : cases_of({{"ops", "add,dot,dot3,sum"},
                                    {"variants", "tuned"},
                                    {"types", "f32,f64"},
                                    {"sizes", "30011,3000017,20000003"}})) {
    BareCase first(id, live_info(0), 0, 1);
    BareCase second(id, live_info(0), 0, 2);
    for (int burst = 0; burst < (id.op == "add" ? 1 : 10); ++burst) {
      for (int count = 0; count < 20; ++count) {
        first.launch();
        second.launch();
      }
      EXPECT_TRUE(first.is_right() && second.is_right()) << case_name(id);
    }
  }
}

}  // namespace
}  // namespace warpgauge::testing
