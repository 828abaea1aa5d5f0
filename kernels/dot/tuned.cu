// A dot product is a sum whose terms are products.
#include "common/tuned_variant.hpp"
#include "sum/tuned_launch.cuh"

namespace warpgauge {
namespace {

template <typename T>
using Dot = TunedSum<T, 2>;
template <typename T>
using Dot3 = TunedSum<T, 3>;

const CudaVariant<Dot> dot(tuned_variant("dot"));
const CudaVariant<Dot3> dot3(tuned_variant("dot3"));

}  // namespace
}  // namespace warpgauge
