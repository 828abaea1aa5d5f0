#include "common/tuned_variant.hpp"
#include "sum/tuned_launch.cuh"

namespace warpgauge {
namespace {

template <typename T>
using Sum = TunedSum<T, 1>;

const CudaVariant<Sum> sum(tuned_variant("sum"));

}  // namespace
}  // namespace warpgauge
