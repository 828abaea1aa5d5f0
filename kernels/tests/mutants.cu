#include "mutants.hpp"
#include "warpgauge/cuda.cuh"

namespace warpgauge::testing {
namespace {

template <typename T>
__global__ void work(Mutant<T> mutant) {
  mutant.work(thread_index());
}

template <typename T>
__global__ void finish(Mutant<T> mutant) {
  mutant.finish();
}

template <typename T>
struct GpuRunner {
  static void prepare(const Call& call) {
    check_cuda(cudaMemsetAsync(call.scratch_data, 0, sizeof(std::uint64_t), stream_of(call)));
  }

  static void run(const Mutant<T>& mutant, const Call& call) {
    work<<<mutant_threads / 32, 32, 0, stream_of(call)>>>(mutant);
    finish<<<1, 1, 0, stream_of(call)>>>(mutant);
  }
};

}  // namespace

Kernel gpu_mutant(const std::string& op, Type type) { return mutant_kernel<GpuRunner>(op, type); }

}  // namespace warpgauge::testing
