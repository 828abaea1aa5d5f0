// A row operation's formula at work: what each element of one row's results may be.
#pragma once

#include <span>
#include <vector>

#include "worker/reference/allowed.hpp"
#include "worker/reference/arrays.hpp"

namespace warpgauge {

struct RowJob {
  const Operation& operation;
  Type element;
  std::uint64_t cols;
  ErrorClaim claim;
  bool is_ordinary;  // as for Arithmetic
  std::span<const ArrayShape> shapes;
  std::span<const FillPattern> inputs;  // for each shape; only those that are read are used
};

// Fills in the ranges of distinct row `id`: one span for each shape, empty unless it is written.
// Throws std::exception for a formula that throws, or that leaves an output out.
void allow_row(const RowJob& job, std::uint64_t id, std::span<const std::span<Allowed>> outputs);

}  // namespace warpgauge
