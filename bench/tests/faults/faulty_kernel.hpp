#pragma once

#include "warpgauge/kernel.hpp"

namespace warpgauge {

inline Plan no_plan(const Problem& /*problem*/) { return {}; }

// A constant of this type adds one i32 kernel to the test worker.
template <Backend Where>
struct FaultyKernel {
  FaultyKernel(const char* op, const char* name, void (*enqueue)(const Call&),
               Plan (*plan)(const Problem&) = no_plan, BlockChoice block = BlockChoice::variant) {
    registered_kernels().push_back({{op, name, block}, Where, Type::i32, plan, nullptr, enqueue});
  }
};

}  // namespace warpgauge
