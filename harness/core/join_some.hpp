#pragma once

#include <string>
#include <vector>

#include "core/text.hpp"

namespace warpgauge {

// "a, b, c and 4 more"
inline std::string join_some(std::vector<std::string> pieces, std::size_t most) {
  if (pieces.size() <= most) return join(pieces, ", ");
  const std::size_t left_out = pieces.size() - most;
  pieces.resize(most);
  return join(pieces, ", ") + " and " + std::to_string(left_out) + " more";
}

}  // namespace warpgauge
