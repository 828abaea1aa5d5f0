// A new operation, out = a·x + y. warpgauge makes the inputs and checks every variant against this.
#include "axpy.hpp"

#include <cmath>
#include <warpgauge/operation.hpp>

namespace {
using namespace warpgauge;

const NewOperation axpy({
    .name = "axpy",
    .form = Form::elementwise,
    .inputs = 2,
    .term = [](const double* v) { return Exact{axpy_scale} * v[0] + v[1]; },
    .roundings = 2,  // the product and the sum, unless the compiler fuses them
    .magnitude =
        [](const double* v) { return std::abs(Exact{axpy_scale} * v[0]) + std::abs(v[1]); },
});

}  // namespace
