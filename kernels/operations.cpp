// The built-in operations.
#include "warpgauge/operation.hpp"

namespace warpgauge {
namespace {

const NewOperation add({
    .name = "add",
    .form = Form::elementwise,
    .inputs = 2,
    .term = [](const double* x) { return Exact{x[0]} + x[1]; },
});

const NewOperation sum({
    .name = "sum",
    .form = Form::sum,
    .inputs = 1,
    .term = [](const double* x) { return Exact{x[0]}; },
});

const NewOperation dot({
    .name = "dot",
    .form = Form::sum,
    .inputs = 2,
    .term = [](const double* x) { return Exact{x[0]} * x[1]; },
    .factors = 2,
    .roundings = 1,
});

const NewOperation dot3({
    .name = "dot3",
    .form = Form::sum,
    .inputs = 3,
    .term = [](const double* x) { return Exact{x[0]} * x[1] * x[2]; },
    .factors = 3,
    .roundings = 2,
});

}  // namespace
}  // namespace warpgauge
