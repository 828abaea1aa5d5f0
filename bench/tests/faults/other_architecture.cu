// Built for sm_75 alone, with no PTX.
#include "warpgauge/cuda.cuh"

namespace warpgauge {
namespace {

__global__ void store_zero(std::int64_t* total) { *total = 0; }

template <typename T>
struct Stranded {
  static Plan plan(const Problem& /*problem*/) { return {.passes = {pass_of(store_zero, 1, 1)}}; }
  static void enqueue(const Call& call) {
    launch(call, 0, store_zero, call.output<std::int64_t>());
  }
};

const CudaVariant<Stranded, std::int32_t> sum({.operation = "sum",
                                               .name = "other_architecture",
                                               .block = BlockChoice::variant});

}  // namespace
}  // namespace warpgauge
