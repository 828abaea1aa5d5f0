// A plain copy of a matrix, as the operation `copy`. It moves the bytes that a softmax or a norm
// must, so its time is their floor.
#include "common/pack.cuh"
#include "warpgauge/rows.hpp"

namespace warpgauge {
namespace {

const NewOperation copy({
    .name = "copy",
    .buffers = {{"x"}, {"y", general::Role::output}},
    .row = [](rowwise::Row& row) { row.expect("y", row["x"]); },
});

template <typename T>
__global__ void copy_packs(const T* x, T* y, std::uint64_t packs, std::uint64_t size) {
  const std::uint64_t i = thread_index();
  if (i < packs) store(as_packs(y) + i, load_if(true, as_packs(x) + i));
  for (std::uint64_t at = packs * Pack<T>::width + i; at < size; at += thread_count())
    y[at] = x[at];
}

template <typename T>
struct Copy {
  static Plan plan(const Problem& problem) {
    const std::uint64_t packs = ceil_div(problem.rows() * problem.cols(), Pack<T>::width);
    return {.passes = {pass_of(copy_packs<T>, ceil_div(packs, 512), 512)}};
  }

  static void enqueue(const Call& call) {
    const std::uint64_t size = call.problem.rows() * call.problem.cols();
    const bool aligned = inputs_are_aligned(call, 16) && is_aligned(call.output_data, 16);
    launch(call, 0, copy_packs<T>, call.input<T>(0), call.output<T>(),
           aligned ? size / Pack<T>::width : 0, size);
  }
};

const CudaVariant<Copy, __nv_bfloat16> plain({.operation = "copy",
                                              .name = "plain",
                                              .block = BlockChoice::variant});

}  // namespace
}  // namespace warpgauge
