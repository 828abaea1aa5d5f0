// `warpgauge try`: from a file of CUDA or Python to an answer about its kernels.
#pragma once

#include "plan/options.hpp"
#include "tryout/answer.hpp"

namespace warpgauge {

struct TryRequest {
  std::string file;
  std::optional<std::string> operation;
  std::optional<std::string> kernel;
  std::optional<std::string> capability;
  std::optional<std::string> call;
  std::optional<std::string> python;
  std::string worker;
  GivenOptions options;
};

struct Tried {
  std::string text;
  ExitCode exit_code = ExitCode::no_verdict;
  std::optional<Report> report;
};

// Throws InputError for bad options, and for a file that does not compile or has no kernel.
Tried try_file(const TryRequest& request);

}  // namespace warpgauge
