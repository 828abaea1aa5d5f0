// A dot product is a sum whose terms are products.
#include "sum/tree.cuh"

namespace warpgauge {
namespace {

template <typename T>
using Dot = TreeSum<T, 2>;
template <typename T>
using Dot3 = TreeSum<T, 3>;

const CudaVariant<Dot> dot({.operation = "dot", .name = "tree", .deterministic = true});
const CudaVariant<Dot3> dot3({.operation = "dot3", .name = "tree", .deterministic = true});

}  // namespace
}  // namespace warpgauge
