// Step 4: the row stays in registers, so it is read once. A second pass over registers costs
// little, so the variance is the plain one, around the finished mean.
#pragma once

#include "common/row/row.cuh"

namespace warpgauge {

struct LayerNorm {
  static constexpr const char* name = "layernorm";
  static constexpr float padding = 0;
  static constexpr int vectors = 2;

  template <typename Row>
  __device__ static void run(Row& row) {
    const float sum = row.sum([](float x) { return x; });
    // One step of Newton's method gives equal elements their own value as the mean.
    const float rough = __fmul_rn(sum, row.per_column());
    row.subtract(fmaf(fmaf(-rough, row.cols(), sum), row.per_column(), rough));
    const float squares = row.sum([](float x) { return __fmul_rn(x, x); });
    const float scale = rsqrtf(fmaf(squares, row.per_column(), row.eps()));
    row.write([=](float x, float weight, float bias) { return fmaf(x * scale, weight, bias); });
  }
};

}  // namespace warpgauge
