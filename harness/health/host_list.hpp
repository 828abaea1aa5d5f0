// The hosts that a fleet's reports should cover.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "compare/side.hpp"

namespace warpgauge {

// One name a line; `#` starts a comment. Throws InputError for anything else, or for no names.
std::vector<std::string> load_host_list(const std::filesystem::path& path);

struct MissingHost {
  std::string host;
  bool in_base = false;
  bool in_new = false;
};

// A name matches a report's host with or without its domain, and as `--anonymize` writes it.
std::vector<MissingHost> missing_hosts(const std::vector<std::string>& expected, const Side& base,
                                       const Side& next);

}  // namespace warpgauge
