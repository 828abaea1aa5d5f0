// Absmax quantisation to int8, with a scale for each row.
#include <warpgauge/rows.hpp>

using namespace warpgauge;
using namespace warpgauge::rowwise;

const NewOperation quantise({
    .name = "quantise",
    .buffers = {{"x"},
                {"q", Role::output, per_cell, always<Type::i8>},
                {"scale", Role::output, per_row, always<Type::f32>}},
    .row =
        [](Row& row) {
          const Values scale = max(abs(row["x"])) / 127;
          row.expect("scale", scale);
          row.expect("q", row["x"] / scale);
        },
});
