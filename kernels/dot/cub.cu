// A dot product is a sum whose terms are products.
#include "sum/cub.cuh"

namespace warpgauge {
namespace {

template <typename T>
using Dot = CubSum<T, 2>;
template <typename T>
using Dot3 = CubSum<T, 3>;

const CudaVariant<Dot> dot(
    {.operation = "dot", .name = "cub", .block = BlockChoice::variant, .deterministic = true});
const CudaVariant<Dot3> dot3(
    {.operation = "dot3", .name = "cub", .block = BlockChoice::variant, .deterministic = true});

}  // namespace
}  // namespace warpgauge
