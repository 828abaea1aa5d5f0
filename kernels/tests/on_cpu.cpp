#include <numeric>

#include "base/random.hpp"
#include "device_test.hpp"
#include "mutants.hpp"
#include "row_mutants.hpp"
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

struct LoopTeam {
  using F16 = Half;
  using Bf16 = BFloat16;

  Division division;

  template <typename Use>
  void each(std::uint64_t count, const Use& use) const {
    for (std::uint64_t col = 0; col < count; ++col) use(col);
  }

  template <typename Step, typename Join>
  [[nodiscard]] Partial fold(std::uint64_t count, Partial start, const Step& step,
                             const Join& join) const {
    std::vector<Partial> partials(division.lanes, start);
    each(count, [&](std::uint64_t col) {
      Partial& own = partials[col / division.run % division.lanes];
      own = step(own, col);
    });
    for (unsigned half = division.lanes / 2; half > 0; half /= 2) {
      for (unsigned lane = 0; lane < half; ++lane)
        partials[lane] = join(partials[lane], partials[lane + half]);
    }
    return partials[0];
  }

  // The lanes arrive in another order each time.
  template <typename Term>
  [[nodiscard]] float atomic_sum(std::uint64_t count, const Term& term) const {
    static Random arrivals(1);
    std::vector<float> sums(division.lanes);
    each(count, [&](std::uint64_t col) { sums[col % division.lanes] += term(col); });
    arrivals.shuffle(sums);
    return std::accumulate(sums.begin(), sums.end(), 0.F);
  }
};

template <typename T>
void run_row_mutant(const Call& call) {
  const auto matrix = RowCall<T>::of(call);
  for (std::uint64_t row = 0; row < matrix.rows; ++row)
    RowMutant<T, LoopTeam>{row_for(matrix, row, row_way), row_way, {division_for(matrix, 8)}}.run();
}

Kernel cpu_row_mutant(const std::string& op, Type type) {
  return {{op, "mutant"},
          Backend::cpu,
          type,
          [](const Problem&) { return Plan{}; },
          nullptr,
          type == Type::f32   ? run_row_mutant<float>
          : type == Type::f16 ? run_row_mutant<Half>
                              : run_row_mutant<BFloat16>};
}

Device* cpu() {
  static const std::unique_ptr<Device> device = open_cpu_device(/*most_placements=*/3);
  return device.get();
}

}  // namespace

INSTANTIATE_TEST_SUITE_P(Cpu, OnDevice,
                         ::testing::Values(Subject{Backend::cpu, cpu, mutant_kernel<CpuRunner>}));
INSTANTIATE_TEST_SUITE_P(Cpu, Rows,
                         ::testing::Values(Subject{Backend::cpu, cpu, nullptr, cpu_row_mutant}));

}  // namespace warpgauge::testing
