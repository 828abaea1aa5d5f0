// The flags of every command that takes a sweep.
#pragma once

#include "cli/command.hpp"
#include "plan/options.hpp"

namespace warpgauge {

inline std::vector<Option> sweep_flags(GivenOptions& given) {
  std::vector<Option> flags;
  for (const RunOption& option : run_options()) {
    flags.push_back(
        {std::string("--") + option.name, option.placeholder, option.help, &given.flags});
  }
  flags.front().choices = preset_names();
  flags.insert(flags.begin() + 1, {"--sweep", "FILE", "Options from a JSON file; flags override it",
                                   &given.sweep_file});
  return flags;
}

inline Option driver_option(std::optional<std::string>* folder) {
  return {"--driver", "DIR", "Load the user-mode driver from this folder", folder};
}

inline Option worker_option(std::string* path) {
  return {"--worker", "PATH",
          "A worker or a .py file with your own kernels, or a Google Benchmark or NVBench program",
          path};
}

inline Option python_option(std::optional<std::string>* python) {
  return {"--python", "EXE", "The interpreter of a .py file (default python3)", python};
}

}  // namespace warpgauge
