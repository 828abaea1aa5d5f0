#include "common/row/launch.cuh"
#include "rmsnorm/tuned.cuh"

namespace warpgauge {
namespace {

template <typename T>
using TunedRmsNorm = TunedRows<RmsNorm, T>;

const RowVariant<TunedRmsNorm> rmsnorm(tuned_row_variant(RmsNorm::name));

}  // namespace
}  // namespace warpgauge
