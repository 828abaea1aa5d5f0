// Holds the launch rules to what a real GPU does.
#include <cuda_runtime.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <cstdio>
#include <map>
#include <set>

#include "base/random.hpp"
#include "launch/launch_rules.hpp"
#include "testing/gpu.hpp"
#include "worker/cuda/attributes.hpp"

namespace warpgauge {
namespace {

// The last block leaves the trial's mark, which proves that an accepted launch really ran. `data`
// is always null: the code behind it only makes the compiler reserve registers and shared memory.
template <int Values, int SharedFloats>
__device__ void occupy(unsigned* mark, unsigned trial, volatile float* data) {
  if (data == nullptr) {
    const bool last =
        blockIdx.x == gridDim.x - 1 && blockIdx.y == gridDim.y - 1 && blockIdx.z == gridDim.z - 1;
    if (last && threadIdx.x + threadIdx.y + threadIdx.z == 0) *mark = trial;
    return;
  }
  float values[Values];
#pragma unroll
  for (int index = 0; index < Values; ++index) values[index] = data[index];
  if constexpr (SharedFloats > 0) {
    __shared__ float tile[SharedFloats];
    tile[threadIdx.x % SharedFloats] = values[0];
    __syncthreads();
    values[0] = tile[trial % SharedFloats];
  }
#pragma unroll
  for (int index = 0; index < Values; ++index) data[index] = values[Values - 1 - index];
}

template <int Values, int SharedFloats>
__global__ void unbounded(unsigned* mark, unsigned trial, float* data) {
  occupy<Values, SharedFloats>(mark, trial, data);
}

template <int Bound, int Values, int SharedFloats>
__global__ void __launch_bounds__(Bound) bounded(unsigned* mark, unsigned trial, float* data) {
  occupy<Values, SharedFloats>(mark, trial, data);
}

// Left alone, the compiler picks multiples of 8, which need no rounding.
template <int Registers>
__global__ void __maxnreg__(Registers) capped(unsigned* mark, unsigned trial, float* data) {
  occupy<Registers + 8, 0>(mark, trial, data);
}

using Function = void (*)(unsigned*, unsigned, float*);

std::vector<Function> bounded_kernels() {
  return {bounded<96, 1, 0>, bounded<256, 100, 260>, bounded<640, 40, 8192>};
}

std::vector<Function> all_kernels() {
  std::vector<Function> kernels{unbounded<1, 0>,  capped<41>,           unbounded<58, 1000>,
                                unbounded<68, 0>, unbounded<90, 12288>, capped<156>,
                                capped<65>,       unbounded<150, 4>,    unbounded<200, 4096>};
  for (const Function kernel : bounded_kernels()) kernels.push_back(kernel);
  return kernels;
}

const void* address_of(Function kernel) { return reinterpret_cast<const void*>(kernel); }

struct Trial {
  Function kernel = nullptr;
  Dim3 grid;
  Dim3 block;
  std::uint64_t dynamic_shared_bytes = 0;
  bool opts_in = false;
};

class TrialMaker {
 public:
  explicit TrialMaker(const DeviceLimits& limits) : limits_(limits) {}

  Trial next() {
    const Function kernel = kernels_[random_.below(kernels_.size())];
    cudaFuncAttributes attributes{};
    EXPECT_EQ(cudaFuncGetAttributes(&attributes, address_of(kernel)), cudaSuccess);
    return {kernel, grid(), block(static_cast<std::uint64_t>(attributes.maxThreadsPerBlock)),
            shared_bytes(attributes.sharedSizeBytes), random_.below(2) == 0};
  }

 private:
  std::uint64_t one_of(std::initializer_list<std::uint64_t> values) {
    return values.begin()[random_.below(values.size())];
  }

  // Within `step` of the limit, and most often on it or one past it.
  std::uint64_t around(std::uint64_t limit, std::uint64_t step) {
    const std::uint64_t below = limit - std::min(limit, 1 + random_.below(step));
    return one_of({limit, limit, limit + 1, below, below, limit + 1 + random_.below(step)});
  }

  // One dimension at most is large, and x only past its limit, so that every legal grid is quick.
  Dim3 grid() {
    Dim3 grid{1 + random_.below(3), 1 + random_.below(2), 1 + random_.below(2)};
    const std::uint64_t choice = random_.below(16);
    if (choice == 0) grid.x = one_of({0, 65535, 65536, limits_.max_grid.x + 1, UINT32_MAX});
    if (choice == 1) grid.y = one_of({0, limits_.max_grid.y, around(limits_.max_grid.y, 9)});
    if (choice == 2) grid.z = one_of({0, limits_.max_grid.z, around(limits_.max_grid.z, 9)});
    return grid;
  }

  Dim3 block(std::uint64_t kernel_limit) {
    const std::uint64_t threads =
        one_of({around(kernel_limit, 32), around(kernel_limit, 160),
                1 + random_.below(kernel_limit), around(limits_.max_threads_per_block, 32)});
    const std::uint64_t rows = 1 + random_.below(9);
    switch (random_.below(12)) {
      case 0:
        return {1, threads, 1};
      case 1:
        return {1 + random_.below(2), 1, around(limits_.max_block.z, 4)};
      case 2:
        return {ceil_div(threads, rows), rows, 1};
      case 3:
        return {threads / rows / 2, 2, rows};
      case 4:
        return {one_of({0, 8, 2048}), one_of({0, 1, 4}), one_of({0, 1, 2})};
      default:
        return {threads, 1, 1};
    }
  }

  std::uint64_t shared_bytes(std::uint64_t static_bytes) {
    const std::uint64_t plain = limits_.shared_bytes_per_block - static_bytes;
    const std::uint64_t most = limits_.shared_bytes_per_block_opt_in - static_bytes;
    return one_of({0, 0, 0, random_.below(plain + 1), random_.below(most + 1), around(plain, 1100),
                   around(most, 1100)});
  }

  DeviceLimits limits_;
  std::vector<Function> kernels_ = all_kernels();
  Random random_{3};
};

dim3 narrowed(const Dim3& shape) {
  return {static_cast<unsigned>(shape.x), static_cast<unsigned>(shape.y),
          static_cast<unsigned>(shape.z)};
}

std::string describe(const Launch& launch) {
  return "grid " + shape_name(launch.grid) + ", block " + shape_name(launch.block) + ", " +
         std::to_string(launch.registers) + " registers, bound " +
         std::to_string(launch.launch_bound) + ", shared " +
         std::to_string(launch.static_shared_bytes) + " + " +
         std::to_string(launch.dynamic_shared_bytes) + " of " +
         std::to_string(launch.allowed_dynamic_shared_bytes.value_or(0));
}

class LaunchRulesOnGpu : public testing::GpuTest {
 protected:
  void run_trial(const Trial& trial) {
    set_allowance(trial);
    const Launch launch =
        live_launch(address_of(trial.kernel), trial.grid, trial.block, trial.dynamic_shared_bytes);
    const cudaError_t status = really_launch(trial);
    ++counts_[status == cudaSuccess ? "launched" : "refused"];
    register_counts_.insert(launch.registers);

    const LaunchVerdict verdict = judge_launch(live_, launch);
    for (const Violation& violation : verdict.violations) ++counts_["rule " + violation.rule];
    compare("live rules", verdict, launch, status);
    if (status == cudaSuccess && verdict.occupancy) compare_occupancy(trial, launch, verdict);
    if (!table_) return;

    // As `check` sees it: the allowance is unknown, and a bound is only ever the kernel's own.
    Launch typed = launch;
    if (trial.opts_in) typed.allowed_dynamic_shared_bytes.reset();
    if (!has_own_bound(trial.kernel)) typed.launch_bound = 0;
    const LaunchVerdict from_table = judge_launch(*table_, typed);
    compare("table", from_table, launch, status);
    if (status == cudaSuccess && from_table.occupancy) compare_occupancy(trial, launch, from_table);
  }

  void SetUp() override {
    GpuTest::SetUp();
    if (IsSkipped()) return;
    live_ = live_limits(0);
    const std::vector<Capability> known = known_capabilities();
    if (std::find(known.begin(), known.end(), live_.capability) != known.end()) {
      table_ = limits_of(live_.capability);
    }
    ASSERT_EQ(cudaMalloc(&mark_, sizeof(unsigned)), cudaSuccess);
  }

  void TearDown() override { cudaFree(mark_); }

  DeviceLimits live_;
  std::map<std::string, int> counts_;
  std::set<std::uint64_t> register_counts_;

 private:
  static bool has_own_bound(Function kernel) {
    const std::vector<Function> kernels = bounded_kernels();
    return std::find(kernels.begin(), kernels.end(), kernel) != kernels.end();
  }

  // Restores the default, then asks for more where the trial does.
  void set_allowance(const Trial& trial) const {
    const auto allow = [&](std::uint64_t bytes) {
      return cudaFuncSetAttribute(address_of(trial.kernel),
                                  cudaFuncAttributeMaxDynamicSharedMemorySize,
                                  static_cast<int>(bytes));
    };
    cudaFuncAttributes attributes{};
    EXPECT_EQ(cudaFuncGetAttributes(&attributes, address_of(trial.kernel)), cudaSuccess);
    const std::uint64_t plain = live_.shared_bytes_per_block - attributes.sharedSizeBytes;
    EXPECT_EQ(allow(plain), cudaSuccess);
    // A refusal leaves the default in place, and the launch then fails.
    if (trial.opts_in && trial.dynamic_shared_bytes > plain) allow(trial.dynamic_shared_bytes);
    cudaGetLastError();
  }

  cudaError_t really_launch(const Trial& trial) {
    float* data = nullptr;
    ++serial_;
    void* arguments[] = {static_cast<void*>(&mark_), &serial_, static_cast<void*>(&data)};
    const cudaError_t status =
        cudaLaunchKernel(address_of(trial.kernel), narrowed(trial.grid), narrowed(trial.block),
                         arguments, trial.dynamic_shared_bytes, nullptr);
    cudaGetLastError();
    if (status != cudaSuccess) return status;
    unsigned seen = 0;
    EXPECT_EQ(cudaMemcpy(&seen, mark_, sizeof seen, cudaMemcpyDeviceToHost), cudaSuccess);
    EXPECT_EQ(seen, serial_) << "an accepted launch did not reach its last block";
    return status;
  }

  void compare(const char* source, const LaunchVerdict& verdict, const Launch& launch,
               cudaError_t status) {
    if (verdict.violations.empty() == (status == cudaSuccess)) return;
    ++counts_["disagreements"];
    ADD_FAILURE() << describe(launch) << ": CUDA says " << cudaGetErrorName(status) << "; "
                  << source << ": "
                  << (verdict.violations.empty() ? "legal" : verdict.violations[0].message);
  }

  void compare_occupancy(const Trial& trial, const Launch& launch, const LaunchVerdict& verdict) {
    int blocks = 0;
    const auto threads = static_cast<int>(trial.block.x * trial.block.y * trial.block.z);
    EXPECT_EQ(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, address_of(trial.kernel),
                                                            threads, trial.dynamic_shared_bytes),
              cudaSuccess);
    ++counts_["occupancies compared"];
    if (verdict.occupancy->blocks_per_sm == static_cast<std::uint64_t>(blocks)) return;
    ++counts_["disagreements"];
    ADD_FAILURE() << describe(launch) << ": CUDA fits " << blocks << " blocks, the rules "
                  << verdict.occupancy->blocks_per_sm;
  }

  std::optional<DeviceLimits> table_;
  unsigned* mark_ = nullptr;
  unsigned serial_ = 0;
};

TEST_F(LaunchRulesOnGpu, PredictEveryLaunch) {
  counts_["disagreements"] = 0;
  TrialMaker maker(live_);
  for (int index = 0; index < 4000 && counts_["disagreements"] < 100; ++index) {
    run_trial(maker.next());
  }
  // The widest legal grid takes seconds, so it runs once.
  run_trial({all_kernels().front(), {live_.max_grid.x, 1, 1}, {1, 1, 1}});

  for (const auto& [name, count] : counts_) std::printf("%6d %s\n", count, name.c_str());
  std::printf("%6zu register counts, from %d to %d\n", register_counts_.size(),
              static_cast<int>(*register_counts_.begin()),
              static_cast<int>(*register_counts_.rbegin()));
  EXPECT_GE(counts_["launched"], 800);
  EXPECT_GE(counts_["refused"], 800);
  EXPECT_GE(register_counts_.size(), 6U);
  for (const std::string rule :
       {"threads_per_block", "block_x", "block_y", "block_z", "grid_x", "grid_y", "grid_z",
        "launch_bound", "registers_per_block", "shared_memory", "shared_memory_opt_in"}) {
    EXPECT_GT(counts_["rule " + rule], 0) << rule << " was never tried";
  }
}

}  // namespace
}  // namespace warpgauge
