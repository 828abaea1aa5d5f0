#pragma once

#include <cuda_runtime_api.h>

#include <stdexcept>

namespace warpgauge {

class CudaError : public std::runtime_error {
 public:
  explicit CudaError(cudaError_t code) : std::runtime_error(cudaGetErrorName(code)), code_(code) {}
  [[nodiscard]] cudaError_t code() const { return code_; }

 private:
  cudaError_t code_;
};

// For the status of a CUDA or CUB call. The harness explains the error in the case's reason.
inline void check_cuda(cudaError_t status) {
  if (status != cudaSuccess) throw CudaError(status);
}

}  // namespace warpgauge
