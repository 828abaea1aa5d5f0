// What a CUDA kernel file includes: the contract, with CUDA's types and launches.
#pragma once

#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <cuda_runtime.h>

#include <type_traits>

#include "warpgauge/cuda_error.hpp"
#include "warpgauge/kernel.hpp"
#include "warpgauge/launcher.hpp"
#include "warpgauge/operation.hpp"

namespace warpgauge {

template <>
struct Element<__half> : ElementTraits<Type::f16, float> {};
template <>
struct Element<__nv_bfloat16> : ElementTraits<Type::bf16, float> {};

// A constant of this type at namespace scope adds the variant to the worker, for the element types
// listed or else for all five.
template <template <typename> typename Implementation, typename... Ts>
struct CudaVariant {
  [[gnu::always_inline]] explicit CudaVariant(const Variant& variant) {
    if constexpr (sizeof...(Ts) > 0) {
      register_kernels<Backend::cuda, Implementation, Ts...>(variant);
    } else {
      register_kernels<Backend::cuda, Implementation, std::int32_t, float, double, __half,
                       __nv_bfloat16>(variant);
    }
  }
};

// The same for a host function that already exists. Its first input's type is the case's.
struct CudaLauncher {
  template <typename Result, typename... Parameters>
  [[gnu::always_inline]] CudaLauncher(const Variant& variant, Result (*function)(Parameters...)) {
    const auto checked = [function](Parameters... arguments) {
      cudaError_t returned = cudaSuccess;
      if constexpr (std::is_same_v<Result, cudaError_t>) {
        returned = function(arguments...);
      } else {
        function(arguments...);
      }
      // In a library of its own the launcher has its own runtime, whose errors nobody else sees.
      const cudaError_t left = cudaGetLastError();
      check_cuda(returned != cudaSuccess ? returned : left);
    };
    note_build(registered_kernels().emplace_back(
        detail::Launcher<cudaStream_t, Parameters...>::bind(variant, Backend::cuda, checked)));
  }
};

inline cudaStream_t stream_of(const Call& call) {
  return static_cast<cudaStream_t>(call.stream_handle);
}

template <typename... Parameters>
Pass pass_of(void (*kernel)(Parameters...), std::uint64_t grid, std::uint64_t block,
             std::uint64_t shared_bytes = 0) {
  return {reinterpret_cast<const void*>(kernel), {grid}, {block}, shared_bytes};
}

inline dim3 to_cuda(const Dim3& shape) {
  return {static_cast<unsigned>(shape.x), static_cast<unsigned>(shape.y),
          static_cast<unsigned>(shape.z)};
}

// Launches with the shape of the plan's pass, so that what runs is what was checked.
template <typename... Parameters>
void launch(const Call& call, std::size_t pass_index, void (*kernel)(Parameters...),
            std::type_identity_t<Parameters>... arguments) {
  const Pass& pass = call.plan.passes.at(pass_index);
  kernel<<<to_cuda(pass.grid), to_cuda(pass.block), pass.shared_bytes, stream_of(call)>>>(
      arguments...);
}

// Chosen only where the one above does not fit, to say so in one line.
template <typename... Parameters>
requires(sizeof...(Parameters) > 0) void launch(const Call& /*call*/, std::size_t /*pass_index*/,
                                                void (* /*kernel*/)(Parameters...),
                                                ...) {  // NOLINT(cert-dcl50-cpp)
  static_assert(
      sizeof...(Parameters) == 0,
      "warpgauge: these arguments do not fit the kernel's parameters. Inputs are const T*, "
      "and a reduction's output is Accumulator<T>*. For a kernel of one type, list it: "
      "CudaVariant<Mine, float>");
}

// In 64 bits: the product wraps at 2^32 threads in CUDA's own types.
__device__ inline std::uint64_t thread_index() {
  return std::uint64_t{blockIdx.x} * blockDim.x + threadIdx.x;
}

__device__ inline std::uint64_t thread_count() { return std::uint64_t{gridDim.x} * blockDim.x; }

}  // namespace warpgauge
