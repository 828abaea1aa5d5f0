// Registrations that several built-in kernels share.
#pragma once

#include "warpgauge/kernel.hpp"

namespace warpgauge {

// The order in which tables show the built-in variants: each adds an idea to those before it.
inline constexpr std::array lesson_order{"naive", "tree",       "single-pass",      "mailbox",
                                         "cub",   "cub-atomic", "cub-reproducible", "cublas",
                                         "tuned", "exact"};

inline Variant cub_variant(const char* operation) {
  return {.operation = operation,
          .name = "cub",
          .block = BlockChoice::variant,
          .deterministic = true,
          .baseline = true};
}

inline Variant on_request(Variant variant) {
  variant.extra = true;
  return variant;
}

}  // namespace warpgauge
