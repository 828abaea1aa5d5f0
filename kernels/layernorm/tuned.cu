#include "common/row/launch.cuh"
#include "layernorm/tuned.cuh"

namespace warpgauge {
namespace {

template <typename T>
using TunedLayerNorm = TunedRows<LayerNorm, T>;

const RowVariant<TunedLayerNorm> layernorm(tuned_row_variant(LayerNorm::name));

}  // namespace
}  // namespace warpgauge
