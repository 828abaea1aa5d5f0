#include "sum/naive.cuh"

namespace warpgauge {
namespace {

template <typename T>
using Sum = NaiveSum<T, 1>;

const CudaVariant<Sum> sum({.operation = "sum", .name = "naive", .deterministic = true});

}  // namespace
}  // namespace warpgauge
