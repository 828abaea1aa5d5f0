// Owners of CUDA's resources. Making one throws CudaError.
#pragma once

#include <cstddef>
#include <memory>

#include "warpgauge/cuda_error.hpp"

namespace warpgauge {

template <auto Release>
struct Releaser {
  template <typename T>
  void operator()(T* handle) const {
    Release(handle);
  }
};

using Stream = std::unique_ptr<CUstream_st, Releaser<cudaStreamDestroy>>;
using Event = std::unique_ptr<CUevent_st, Releaser<cudaEventDestroy>>;
using Graph = std::unique_ptr<CUgraph_st, Releaser<cudaGraphDestroy>>;
using GraphExec = std::unique_ptr<CUgraphExec_st, Releaser<cudaGraphExecDestroy>>;
template <typename T = std::byte>
using DeviceMemory = std::unique_ptr<T, Releaser<cudaFree>>;
template <typename T>
using MappedMemory = std::unique_ptr<T, Releaser<cudaFreeHost>>;

// It waits for the default stream and the default stream for it, so a kernel that ignores the
// stream that it is given is still ordered, and timed.
inline Stream make_stream() {
  cudaStream_t stream = nullptr;
  check_cuda(cudaStreamCreate(&stream));
  return Stream(stream);
}

inline Event make_event() {
  cudaEvent_t event = nullptr;
  check_cuda(cudaEventCreate(&event));
  return Event(event);
}

template <typename T = std::byte>
DeviceMemory<T> make_device_memory(std::size_t count) {
  void* memory = nullptr;
  check_cuda(cudaMalloc(&memory, count * sizeof(T)));
  return DeviceMemory<T>(static_cast<T*>(memory));
}

template <typename T>
MappedMemory<T> make_mapped() {
  void* memory = nullptr;
  check_cuda(cudaHostAlloc(&memory, sizeof(T), cudaHostAllocMapped));
  return MappedMemory<T>(new (memory) T{});
}

}  // namespace warpgauge
