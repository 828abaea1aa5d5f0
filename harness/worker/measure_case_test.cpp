// The order of validating and timing, seen from a device that notes what it is asked.
#include "worker/measure_case.hpp"

#include <gmock/gmock.h>

#include "base/errors.hpp"
#include "worker/cpu/cpu_device.hpp"
#include "worker/registry.hpp"

namespace warpgauge {
namespace {

using ::testing::HasSubstr;
using ::testing::ThrowsMessage;

// The real CPU device, but for its limits, its launch check and its throttling.
class WatchedDevice : public Device {
 public:
  [[nodiscard]] DeviceInfo info() const override { return {.l2_bytes = 1000}; }
  [[nodiscard]] std::optional<double> peak_gb_per_s() const override { return peak; }
  [[nodiscard]] void* stream() const override { return nullptr; }
  LaunchCheck check_launches(const std::vector<Pass>& /*passes*/) override { return {refusal}; }
  std::byte* reserve(std::uint64_t bytes) override {
    steps += "reserve ";
    return host_->reserve(bytes);
  }
  void fill(const std::vector<BufferRegion>& regions) override { host_->fill(regions); }
  std::optional<Difference> first_difference(const std::vector<BufferRegion>& regions) override {
    steps += std::array{"exact ", "random ", "probe "}.at(
        static_cast<std::size_t>(regions.back().content.pattern));
    return host_->first_difference(regions);
  }
  std::uint64_t hash(const BufferRegion& region) override { return host_->hash(region); }
  std::vector<std::uint64_t> row_hashes(const BufferRegion& region, std::uint64_t width) override {
    return host_->row_hashes(region, width);
  }
  std::uint64_t highest_rank(const BufferRegion& region, const RowLayout& rows,
                             std::span<const Allowed> table) override {
    return host_->highest_rank(region, rows, table);
  }
  void copy(void* to, const void* from, std::uint64_t bytes) override {
    host_->copy(to, from, bytes);
  }
  void run(const Work& work) override { host_->run(work); }
  Timings time(const Work& launch, const Schedule& schedule) override {
    steps += "time ";
    Timings timings = host_->time(launch, schedule);
    if (time_us) std::ranges::fill(timings.samples_us, *time_us);
    return timings;
  }
  void warm_up() override {}
  std::vector<std::string> throttle_reasons() override { return throttling; }
  RoundConditions conditions() override { return {}; }

  std::optional<double> peak;
  std::optional<double> time_us;
  std::string refusal;
  std::vector<std::string> throttling;
  std::string steps;

 private:
  std::unique_ptr<Device> host_ = open_cpu_device();
};

class MeasureCase : public ::testing::Test {
 protected:
  CaseResult measure(const MeasureSettings& settings = {}) {
    const CaseId id{"sum", "tree", Type::f32, 1000, 64};
    return measure_case(device, find_kernel(Backend::cpu, id), id, settings, references).result;
  }

  WatchedDevice device;
  References references;
};

TEST_F(MeasureCase, ValidatesOnBothInputsBeforeTimingAndAfter) {
  EXPECT_EQ(measure().status, Status::ok);
  EXPECT_EQ(device.steps, "reserve exact random time time random exact probe probe ");
}

TEST_F(MeasureCase, ARefusedLaunchNeverRuns) {
  device.refusal = "Too many threads.";
  const CaseResult result = measure();
  EXPECT_EQ(result.status, Status::unsupported);
  EXPECT_EQ(result.reason, device.refusal);
  EXPECT_EQ(device.steps, "");
}

TEST_F(MeasureCase, ThrottledSamplesAreKeptAndFlagged) {
  EXPECT_FALSE(measure().rounds.at(0).throttled);
  device.throttling = {"thermal limit"};
  const CaseResult result = measure();
  EXPECT_TRUE(result.rounds.at(0).throttled);
  EXPECT_EQ(result.rounds.at(0).samples_us.size(), 5U);
}

TEST_F(MeasureCase, AColdTimeThatTheMemoryCannotDeliverFails) {
  device.time_us = 2;
  EXPECT_EQ(measure().status, Status::ok);
  device.peak = 1;  // of the 4000 bytes, those beyond L2 take 3 us
  EXPECT_THAT(measure().reason, HasSubstr("the memory needs"));
  EXPECT_TRUE(measure().rounds.empty());
  device.time_us = 3;
  EXPECT_EQ(measure().status, Status::ok);
}

TEST_F(MeasureCase, AReferenceIsComputedOnce) {
  int computed = 0;
  const MeasureSettings counting{.on_reference = [&](bool starts) { computed += starts ? 1 : 0; }};
  measure(counting);
  measure(counting);
  EXPECT_EQ(computed, 1);
}

TEST(Registry, RefusesARegistrationThatCannotWork) {
  const auto with = [](const char* op, const char* name) {
    return [=] {
      registered_kernels().push_back({{op, name}, Backend::cpu, Type::f32});
      const std::shared_ptr<void> undo(nullptr,
                                       [](void* /*unused*/) { registered_kernels().pop_back(); });
      catalog_entries();
    };
  };
  EXPECT_THAT(with("sum", "tree"),
              ThrowsMessage<InputError>(HasSubstr("sum/tree/f32 is registered twice")));
  EXPECT_THAT(with("sum", "a/b"), ThrowsMessage<InputError>(HasSubstr("cannot name")));
  EXPECT_THAT(with("mul", "mine"), ThrowsMessage<InputError>(HasSubstr("no operation 'mul'")));
}

TEST(Registry, AnExtraGivesWayToAUsersOwnOfTheSameName) {
  const std::vector<Kernel> kernels = registered_kernels();
  Operation own = find_operation("add");
  own.name = "triad";
  const NewOperation triad(own);
  registered_kernels().push_back({{"triad", "mine"}, Backend::cpu, Type::f32});
  registered_kernels().push_back({{"sum", "exact"}, Backend::cpu, Type::f32});

  std::vector<std::string> offered;
  for (const CatalogEntry& offer : catalog_entries()) {
    if (offer.variant.operation == "triad" || offer.variant.name == "exact")
      offered.push_back(offer.variant.operation + '/' + offer.variant.name + ' ' +
                        std::string(name_of(offer.extra)));
  }
  std::erase(offered, "dot/exact variant");
  EXPECT_THAT(offered, ::testing::ElementsAre("triad/mine none", "sum/exact none"));
  EXPECT_FALSE(find_operation("triad").extra);
  EXPECT_FALSE(find_kernel(Backend::cpu, {"sum", "exact"}).variant.extra);

  registered_operations().pop_back();
  registered_kernels() = kernels;
}

}  // namespace
}  // namespace warpgauge
