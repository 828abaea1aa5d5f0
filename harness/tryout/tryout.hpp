// `warpgauge try`: from a file of plain CUDA to an answer about its kernels and its host code.
#pragma once

#include "plan/options.hpp"
#include "tryout/answer.hpp"

namespace warpgauge {

struct TryRequest {
  std::string file;
  std::optional<std::string> operation;
  std::optional<std::string> kernel;
  std::optional<std::string> capability;
  std::string worker;
  GivenOptions options;
};

// Throws InputError for bad options, and for a file that does not compile or has no kernel.
Answer try_file(const TryRequest& request);

}  // namespace warpgauge
