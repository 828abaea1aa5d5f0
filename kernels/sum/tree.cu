#include "sum/tree.cuh"

namespace warpgauge {
namespace {

template <typename T>
using Sum = TreeSum<T, 1>;

const CudaVariant<Sum> sum({.operation = "sum", .name = "tree", .deterministic = true});

}  // namespace
}  // namespace warpgauge
