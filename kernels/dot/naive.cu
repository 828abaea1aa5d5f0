// A dot product is a sum whose terms are products.
#include "sum/naive.cuh"

namespace warpgauge {
namespace {

template <typename T>
using Dot = NaiveSum<T, 2>;
template <typename T>
using Dot3 = NaiveSum<T, 3>;

const CudaVariant<Dot> dot({.operation = "dot", .name = "naive", .deterministic = true});
const CudaVariant<Dot3> dot3({.operation = "dot3", .name = "naive", .deterministic = true});

}  // namespace
}  // namespace warpgauge
