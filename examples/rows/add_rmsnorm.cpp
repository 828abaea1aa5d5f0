// RMSNorm with a residual: it adds the two, stores their sum, and normalises that.
#include <warpgauge/rows.hpp>

using namespace warpgauge;
using namespace warpgauge::rowwise;

const NewOperation add_rmsnorm({
    .name = "add_rmsnorm",
    .buffers = {{"x"},
                {"residual"},
                {"weight", Role::input, per_column},
                {"y", Role::output},
                {"sum", Role::output}},
    .scalars = {{"eps", 1e-5}},
    .row =
        [](Row& row) {
          const Values h = row["x"] + row["residual"];
          row.expect("sum", h);
          row.expect("y", h / sqrt(mean(square(h)) + row["eps"]) * row["weight"]);
        },
});
