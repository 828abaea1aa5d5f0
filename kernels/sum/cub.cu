#include "sum/cub.cuh"

namespace warpgauge {
namespace {

template <typename T>
using Sum = CubSum<T, 1>;

const CudaVariant<Sum> sum(
    {.operation = "sum", .name = "cub", .block = BlockChoice::variant, .deterministic = true});

}  // namespace
}  // namespace warpgauge
