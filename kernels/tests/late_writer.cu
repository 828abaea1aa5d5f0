#include "late_writer.hpp"

namespace warpgauge::testing {
namespace {

__global__ void flip(unsigned char* data, std::size_t size_bytes, long long after_cycles) {
#if __CUDA_ARCH__ >= 900
  asm volatile("griddepcontrol.launch_dependents;");
#endif
  for (const long long start = clock64(); clock64() - start < after_cycles;) {
  }
  for (std::size_t at = threadIdx.x; at < size_bytes; at += blockDim.x) data[at] ^= 0xffU;
}

}  // namespace

void queue_late_writer(cudaStream_t stream, void* data, std::size_t size_bytes) {
  for (const long long cycles : {0, 2'000'000})
    flip<<<1, 256, 0, stream>>>(static_cast<unsigned char*>(data), size_bytes, cycles);
}

}  // namespace warpgauge::testing
