// The built-in operations.
#include <algorithm>

#include "warpgauge/rows.hpp"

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

const NewOperation triad({
    .name = "triad",
    .form = Form::elementwise,
    .inputs = 2,
    .term = [](const double* x) { return x[0] + Exact{3} * x[1]; },
    .roundings = 2,
    .magnitude = [](const double* x) { return std::fabs(x[0]) + std::fabs(Exact{3} * x[1]); },
    .extra = true,
});

using general::Role;

constexpr std::uint64_t task_elements = 1U << 16U;  // what one thread of a reference takes at once

// NaN has no place in the order, so with one in the input any index is right.
void expect_argmax(general::Arrays& arrays) {
  struct Largest {
    Exact value = -INFINITY;
    std::uint64_t index = 0;

    void meet(const Largest& later) {
      if (later.value > value || std::isnan(later.value)) *this = later;
    }
  };
  const general::Input& x = arrays.input("x");
  std::vector<Largest> parts(ceil_div(x.size(), task_elements));
  arrays.in_parallel(parts.size(), [&](std::uint64_t part) {
    const std::uint64_t end = std::min((part + 1) * task_elements, x.size());
    Largest largest;
    for (std::uint64_t i = part * task_elements; i < end; ++i) largest.meet({x[i], i});
    parts[part] = largest;
  });
  Largest largest;
  for (const Largest& part : parts) largest.meet(part);
  const Exact middle = static_cast<Exact>(x.size() - 1) / 2;
  general::Output& index = arrays.output("index");
  std::isnan(largest.value) ? index.expect(0, middle, middle) : index.expect(0, largest.index);
}

const NewOperation argmax({
    .name = "argmax",
    .buffers = {{"x"}, {"index", Role::output, general::one, general::always<Type::i64>}},
    .reference = expect_argmax,
    .extra = true,
});

using rowwise::per_column;
using rowwise::Row;
using rowwise::Values;

const NewOperation rowsum({
    .name = "rowsum",
    .buffers = {{"matrix"}, {"sums", Role::output, rowwise::per_row, accumulator_type}},
    .axes = {{"cols", {8, 128, 4096, 1U << 20U}}},
    .row = [](Row& row) { row.expect("sums", rowwise::sum(row["matrix"])); },
    .extra = true,
});

const NewOperation softmax({
    .name = "softmax",
    .buffers = {{"x"}, {"y", Role::output}},
    .row =
        [](Row& row) {
          const Values x = row["x"];
          const Values powers = exp(x - max(x));
          row.expect("y", powers / rowwise::sum(powers));
        },
    .extra = true,
});

const NewOperation rmsnorm({
    .name = "rmsnorm",
    .buffers = {{"x"}, {"weight", Role::input, per_column}, {"y", Role::output}},
    .scalars = {{"eps", 1e-5}},
    .row =
        [](Row& row) {
          const Values x = row["x"];
          row.expect("y", x / sqrt(mean(square(x)) + row["eps"]) * row["weight"]);
        },
    .extra = true,
});

const NewOperation layernorm({
    .name = "layernorm",
    .buffers = {{"x"},
                {"weight", Role::input, per_column},
                {"bias", Role::input, per_column},
                {"y", Role::output}},
    .scalars = {{"eps", 1e-5}},
    .row =
        [](Row& row) {
          const Values centred = row["x"] - mean(row["x"]);
          const Values deviation = sqrt(mean(square(centred)) + row["eps"]);
          row.expect("y", centred / deviation * row["weight"] + row["bias"]);
        },
    .extra = true,
});

}  // namespace
}  // namespace warpgauge
