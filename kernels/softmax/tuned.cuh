// Step 4: the row stays in registers, so it is read once.
#pragma once

#include "common/row/row.cuh"

namespace warpgauge {

struct Softmax {
  static constexpr const char* name = "softmax";
  static constexpr float padding = -INFINITY;
  static constexpr int vectors = 0;

  // __expf without its care for results under 2^-126, which would take three more instructions.
  __device__ static float fast_exp(float x) {
    float power = 0;
    asm("ex2.approx.ftz.f32 %0, %1;" : "=f"(power) : "f"(x * 1.442695041F));
    return power;
  }

  template <typename Row>
  __device__ static void run(Row& row) {
    const float most = row.largest();
    const float scale = __fdividef(1, row.sum([=](float x) { return fast_exp(x - most); }));
    row.write([=](float x, float, float) { return fast_exp(x - most) * scale; });
  }
};

}  // namespace warpgauge
