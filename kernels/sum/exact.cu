#include "sum/exact.cuh"

#include "common/float_variant.cuh"

namespace warpgauge {
namespace {

Variant exact_variant(const char* operation) {
  Variant variant = on_request(tuned_variant(operation));
  variant.name = "exact";
  variant.correctly_rounded = true;
  return variant;
}

template <typename T>
using Sum = ExactSum<T, 1>;
template <typename T>
using ExactDot = ExactSum<T, 2>;

const FloatVariant<Sum> sum(exact_variant("sum"));
const CudaVariant<ExactDot, float> exact_dot(exact_variant("dot"));

}  // namespace
}  // namespace warpgauge
