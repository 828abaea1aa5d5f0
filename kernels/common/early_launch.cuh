// Programmatic dependent launch, from compute capability 9.0: the GPU sets a kernel up while the
// one before it drains. That saves about 1 us between two launches.
#pragma once

#include <array>
#include <type_traits>

#include "warpgauge/cuda.cuh"

namespace warpgauge {

// Every thread of a kernel that is launched early calls this before it touches global memory.
__device__ inline void wait_for_earlier_kernels() {
#if __CUDA_ARCH__ >= 900
  asm volatile("griddepcontrol.wait;" ::: "memory");
#endif
}

// Lets the GPU set up the next kernel from now on, and not only when this one drains.
__device__ inline void let_later_kernels_start() {
#if __CUDA_ARCH__ >= 900
  asm volatile("griddepcontrol.launch_dependents;");
#endif
}

struct EarlyLaunch {
  Dim3 grid;
  Dim3 block;
  std::uint64_t cluster_blocks = 1;
  std::uint64_t shared_bytes = 0;
};

template <typename... Parameters>
void launch_early(const Call& call, const EarlyLaunch& shape, void (*kernel)(Parameters...),
                  std::type_identity_t<Parameters>... arguments) {
  std::array<cudaLaunchAttribute, 2> attributes{
      {{.id = cudaLaunchAttributeProgrammaticStreamSerialization},
       {.id = cudaLaunchAttributeClusterDimension}}};
  attributes[0].val.programmaticStreamSerializationAllowed = 1;
  attributes[1].val.clusterDim = {static_cast<unsigned>(shape.cluster_blocks), 1, 1};
  // Clusters came with the same architecture. Code for an older one does not wait, on any GPU.
  const bool waits = call.problem.device.max_cluster_blocks > 0;
  const cudaLaunchConfig_t config{.gridDim = to_cuda(shape.grid),
                                  .blockDim = to_cuda(shape.block),
                                  .dynamicSmemBytes = shape.shared_bytes,
                                  .stream = stream_of(call),
                                  .attrs = attributes.data(),
                                  .numAttrs = shape.cluster_blocks > 1 ? 2U : (waits ? 1U : 0U)};
  check_cuda(cudaLaunchKernelEx(&config, kernel, arguments...));
}

// With the shape of the plan's pass.
template <typename... Parameters>
void launch_early(const Call& call, std::size_t pass_index, void (*kernel)(Parameters...),
                  std::type_identity_t<Parameters>... arguments) {
  const Pass& pass = call.plan.passes.at(pass_index);
  launch_early(call, EarlyLaunch{pass.grid, pass.block, 1, pass.shared_bytes}, kernel,
               arguments...);
}

}  // namespace warpgauge
