#include "device_test.hpp"
#include "mutants.hpp"
#include "worker/cpu/cpu_device.hpp"

namespace warpgauge::testing {
namespace {

template <typename T>
struct CpuRunner {
  static void prepare(const Call& call) { *call.scratch<std::uint64_t>() = 0; }

  static void run(const Mutant<T>& mutant, const Call& /*call*/) {
    for (std::uint64_t thread = 0; thread < mutant_threads; ++thread) mutant.work(thread);
    mutant.finish();
  }
};

Device* cpu() {
  static const std::unique_ptr<Device> device = open_cpu_device(/*most_placements=*/3);
  return device.get();
}

}  // namespace

INSTANTIATE_TEST_SUITE_P(Cpu, OnDevice,
                         ::testing::Values(Subject{Backend::cpu, cpu, mutant_kernel<CpuRunner>}));

}  // namespace warpgauge::testing
