// cub::DeviceReduce::ArgMax. Before CUB 2.8 (CUDA 12.9) that has 32-bit indices, and stores them in
// a pair with the element.
#include "sum/cub.cuh"

namespace warpgauge {
namespace {

template <typename T>
struct CubArgmax {
#if CUB_VERSION >= 200800
  // CUB stores the largest element too. It goes in front of CUB's own scratch.
  static constexpr std::size_t element_room = 256;

  static cudaError_t find(const Call& call, void* scratch, std::size_t& bytes) {
    return cub::DeviceReduce::ArgMax(scratch, bytes, call.input<T>(0), call.scratch<T>(),
                                     call.output<std::int64_t>(),
                                     static_cast<std::int64_t>(call.problem.size), stream_of(call));
  }

  static Plan plan(const Problem& problem) {
    const Plan none;
    const auto query = [&](std::size_t& bytes) { return find({problem, none}, nullptr, bytes); };
    return {.scratch_bytes = element_room + cub_scratch_bytes(query)};
  }

  // CUB reads the padding of its pairs, which compute-sanitizer would find uninitialised.
  static void prepare(const Call& call) {
    check_cuda(cudaMemsetAsync(call.scratch_data, 0, call.plan.scratch_bytes, stream_of(call)));
  }

  static void enqueue(const Call& call) {
    std::size_t bytes = call.plan.scratch_bytes - element_room;
    check_cuda(find(call, call.scratch<char>() + element_room, bytes));
  }
#else
  static Plan plan(const Problem& /*problem*/) { return refuse_cub("2.8"); }
  static void enqueue(const Call& /*call*/) {}
#endif
};

const CudaVariant<CubArgmax> argmax(on_request(cub_variant("argmax")));

}  // namespace
}  // namespace warpgauge
