#include "rowsum/cub.cuh"

namespace warpgauge {
namespace {

#if CUB_VERSION >= 300100
// Offsets give a row one block, which is the faster way for many long rows.
template <typename T>
struct RowSum {
  static bool takes_offsets(const Problem& problem) {
    const Matrix matrix = Matrix::of(problem);
    return matrix.cols >= 4096 && matrix.rows >= 3 * problem.device.multiprocessors;
  }

  static Plan plan(const Problem& problem) {
    return takes_offsets(problem) ? CubRowSum<T, std::int64_t>::plan(problem)
                                  : CubRowSum<T, void>::plan(problem);
  }

  static void enqueue(const Call& call) {
    takes_offsets(call.problem) ? CubRowSum<T, std::int64_t>::enqueue(call)
                                : CubRowSum<T, void>::enqueue(call);
  }
};
#else
template <typename T>
using RowSum = CubRowSum<T, std::int64_t>;
#endif

const CudaVariant<RowSum> rowsum(on_request(cub_variant("rowsum")));

}  // namespace
}  // namespace warpgauge
