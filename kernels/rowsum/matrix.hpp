#pragma once

#include "warpgauge/kernel.hpp"

namespace warpgauge {

// The shape of a case's matrix, whose rows lie one after another.
struct Matrix {
  std::uint64_t rows;
  std::uint64_t cols;

  static Matrix of(const Problem& problem) { return {problem.rows(), problem.cols()}; }
};

}  // namespace warpgauge
