#include "common/row/launch.cuh"
#include "softmax/tuned.cuh"

namespace warpgauge {
namespace {

template <typename T>
using TunedSoftmax = TunedRows<Softmax, T>;

const RowVariant<TunedSoftmax> softmax(tuned_row_variant(Softmax::name));

}  // namespace
}  // namespace warpgauge
