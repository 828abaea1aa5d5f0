// CUB's other two reductions, from version 3.2. `cub-atomic` is a memset and one kernel, whose
// blocks add to the result in any order. `cub-reproducible` has the same bits on every GPU, but is
// not exact.
#include "sum/cub.cuh"

#if CUB_VERSION >= 300200
#include <cuda/memory_resource>
#include <cuda/stream_ref>
#endif

#include "common/float_variant.cuh"

namespace warpgauge {
namespace {

enum class Mode : std::uint8_t { atomic, reproducible };

#if CUB_VERSION >= 300200

// These calls allocate their scratch. This answers with the call's, so that no allocation is timed.
struct GivenScratch {
  void* data;
  std::size_t size_bytes;

  void* allocate_sync(std::size_t bytes, std::size_t /*alignment*/ = 0) const {
    if (bytes > size_bytes) throw std::length_error("CUB wants more scratch than was planned");
    return data;
  }
  void* allocate(cuda::stream_ref /*stream*/, std::size_t bytes,
                 std::size_t /*alignment*/ = 0) const {
    return allocate_sync(bytes);
  }
  void deallocate_sync(void* /*data*/, std::size_t /*bytes*/, std::size_t /*alignment*/ = 0) const {
  }
  void deallocate(cuda::stream_ref /*stream*/, void* /*data*/, std::size_t /*bytes*/,
                  std::size_t /*alignment*/ = 0) const {}
  bool operator==(const GivenScratch&) const = default;
};

template <typename T, int Vectors, Mode Chosen>
struct CubModeSum {
  using Usual = CubSum<T, Vectors>;

  static Plan plan(const Problem& problem) {
    // No query gives the scratch. It is one partial sum, of under 100 bytes, for each of at most
    // 160 blocks on a multiprocessor. With atomics those sums are added one after another.
    const std::uint64_t most_blocks = 160 * problem.device.multiprocessors;
    return {.scratch_bytes = 128 * most_blocks,
            .depth = Usual::depth(problem) + std::min(most_blocks, problem.size / 128)};
  }

  static void enqueue(const Call& call) {
    const std::uint64_t size = call.problem.size;
    Usual::fits_narrow(size) ? reduce(call, static_cast<std::uint32_t>(size)) : reduce(call, size);
  }

  template <typename Count>
  static void reduce(const Call& call, Count count) {
    namespace determinism = cuda::execution::determinism;
    using Promise = std::conditional_t<Chosen == Mode::atomic, determinism::not_guaranteed_t,
                                       determinism::gpu_to_gpu_t>;
    const cuda::std::execution::env environment{
        cuda::stream_ref{stream_of(call)}, cuda::execution::require(Promise{}),
        cuda::std::execution::prop{cuda::mr::get_memory_resource,
                                   GivenScratch{call.scratch_data, call.plan.scratch_bytes}}};
    check_cuda(cub::DeviceReduce::Sum(Usual::terms_of(call), call.output<Accumulator<T>>(), count,
                                      environment));
  }
};

#else

template <typename T, int Vectors, Mode Chosen>
struct CubModeSum {
  static Plan plan(const Problem& /*problem*/) { return refuse_cub("3.2"); }
  static void enqueue(const Call& /*call*/) {}
};

#endif

template <int Vectors>
class Modes {
 public:
  explicit Modes(const char* operation) {
    const FloatVariant<Atomic> atomic({.operation = operation,
                                       .name = "cub-atomic",
                                       .block = BlockChoice::variant,
                                       .extra = true,
                                       .baseline = true});
    const CudaVariant<Reproducible, float, double> reproducible({.operation = operation,
                                                                 .name = "cub-reproducible",
                                                                 .block = BlockChoice::variant,
                                                                 .deterministic = true,
                                                                 .extra = true,
                                                                 .baseline = true});
  }

 private:
  template <typename T>
  using Atomic = CubModeSum<T, Vectors, Mode::atomic>;
  template <typename T>
  using Reproducible = CubModeSum<T, Vectors, Mode::reproducible>;
};

const Modes<1> sum_modes("sum");
const Modes<2> dot_modes("dot");

}  // namespace
}  // namespace warpgauge
