#include "row_mutants.hpp"
#include "warpgauge/cuda.cuh"

namespace warpgauge::testing {
namespace {

struct BlockTeam {
  using F16 = __half;
  using Bf16 = __nv_bfloat16;

  std::uint64_t run;

  template <typename Use>
  __device__ void each(std::uint64_t count, const Use& use) const {
    for (std::uint64_t first = threadIdx.x * run; first < count; first += blockDim.x * run) {
      for (std::uint64_t col = first; col < first + run && col < count; ++col) use(col);
    }
  }

  template <typename Step, typename Join>
  __device__ Partial fold(std::uint64_t count, Partial own, const Step& step,
                          const Join& join) const {
    extern __shared__ Partial partials[];
    each(count, [&](std::uint64_t col) { own = step(own, col); });
    __syncthreads();
    partials[threadIdx.x] = own;
    for (unsigned half = blockDim.x / 2; half > 0; half /= 2) {
      __syncthreads();
      if (threadIdx.x < half)
        partials[threadIdx.x] = join(partials[threadIdx.x], partials[threadIdx.x + half]);
    }
    __syncthreads();
    return partials[0];
  }

  template <typename Term>
  __device__ float atomic_sum(std::uint64_t count, const Term& term) const {
    __shared__ float total;
    float own = 0;
    each(count, [&](std::uint64_t col) { own += term(col); });
    for (int step = 16; step > 0; step /= 2) own += __shfl_down_sync(0xffffffffU, own, step);
    __syncthreads();
    if (threadIdx.x == 0) total = 0;
    __syncthreads();
    if (threadIdx.x % 32 == 0) atomicAdd(&total, own);
    __syncthreads();
    return total;
  }
};

template <typename T>
__global__ void __launch_bounds__(1024)
    row_mutant(RowCall<T> matrix, RowWay way, std::uint64_t run) {
  RowMutant<T, BlockTeam>{row_for(matrix, blockIdx.x, way), way, {run}}.run();
}

template <typename T>
void enqueue_row_mutant(const Call& call) {
  const auto matrix = RowCall<T>::of(call);
  const auto [lanes, run] = division_for(matrix, 256);
  row_mutant<<<to_cuda({matrix.rows}), lanes, lanes * sizeof(Partial), stream_of(call)>>>(
      matrix, row_way, run);
}

}  // namespace

Kernel gpu_row_mutant(const std::string& op, Type type) {
  return {{op, "mutant"},
          Backend::cuda,
          type,
          [](const Problem&) { return Plan{}; },
          nullptr,
          type == Type::f32   ? enqueue_row_mutant<float>
          : type == Type::f16 ? enqueue_row_mutant<__half>
                              : enqueue_row_mutant<__nv_bfloat16>};
}

}  // namespace warpgauge::testing
