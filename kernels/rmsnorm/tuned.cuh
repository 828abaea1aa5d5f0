// Step 4: the row stays in registers, so it is read once.
#pragma once

#include "common/row/row.cuh"

namespace warpgauge {

struct RmsNorm {
  static constexpr const char* name = "rmsnorm";
  static constexpr float padding = 0;
  static constexpr int vectors = 1;

  template <typename Row>
  __device__ static void run(Row& row) {
    const float squares = row.sum([](float x) { return __fmul_rn(x, x); });
    const float scale = rsqrtf(fmaf(squares, row.per_column(), row.eps()));
    row.write([=](float x, float weight, float) { return x * scale * weight; });
  }
};

}  // namespace warpgauge
