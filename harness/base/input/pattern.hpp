// Finds things in the text of source files and of compilers.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace warpgauge {

// The whole match, then each group; one that took no part is empty.
using Match = std::vector<std::string>;

// Every match of one of our own regular expressions.
std::vector<Match> matches(const char* expression, std::string_view text);

inline bool has_match(const char* expression, std::string_view text) {
  return !matches(expression, text).empty();
}

}  // namespace warpgauge
