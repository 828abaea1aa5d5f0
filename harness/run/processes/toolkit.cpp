#include "run/processes/toolkit.hpp"

#include <unistd.h>

#include <cstdlib>

#include "base/text.hpp"

namespace warpgauge {

std::optional<std::filesystem::path> find_tool(const std::string& name) {
  const auto variable = [](const char* key) {
    return std::string(std::getenv(key) != nullptr ? std::getenv(key) : "");
  };
  for (const std::filesystem::path folder :
       split(variable("PATH") + ':' + variable("CUDA_HOME") + "/bin:/usr/local/cuda/bin", ':')) {
    if (const auto program = folder / name; !folder.empty() && ::access(program.c_str(), X_OK) == 0)
      return program;
  }
  return std::nullopt;
}

}  // namespace warpgauge
