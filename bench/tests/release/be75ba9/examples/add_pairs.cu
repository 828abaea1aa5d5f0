// A new variant of add: two elements a thread.
#include <warpgauge/cuda.cuh>
using namespace warpgauge;

template <typename T>
__global__ void add_pairs(const T* a, const T* b, T* sums, std::uint64_t size) {
  for (auto i = thread_index(); i < size; i += thread_count()) sums[i] = a[i] + b[i];
}

template <typename T>
struct AddPairs {
  static Plan plan(const Problem& p) {
    return {.passes = {pass_of(add_pairs<T>, ceil_div(p.size, 2 * p.block), p.block)}};
  }
  static void enqueue(const Call& c) {
    launch(c, 0, add_pairs<T>, c.input<T>(0), c.input<T>(1), c.output<T>(), c.problem.size);
  }
};

const CudaVariant<AddPairs> pairs({.operation = "add", .name = "pairs", .deterministic = true});
