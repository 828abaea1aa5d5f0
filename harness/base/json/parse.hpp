// Parses one JSON value within a text, in linear time, and says where it is malformed.
#pragma once

#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>

#include "base/json/codec.hpp"

namespace warpgauge {

inline constexpr std::size_t json_depth_limit = 64;

class SyntaxError : public std::runtime_error {
 public:
  SyntaxError(std::size_t offset, const std::string& problem)
      : std::runtime_error(problem), offset_(offset) {}
  [[nodiscard]] std::size_t offset() const { return offset_; }

 private:
  std::size_t offset_;
};

struct ParsedJson {
  Json value;           // an object keeps every repeat of a key, and look-ups find the first
  std::size_t end = 0;  // of the value and the blanks after it
  std::optional<SyntaxError> repeated_key;
};

// The one value that begins at `start` in valid UTF-8. Throws SyntaxError.
ParsedJson parse_json(std::string_view text, std::size_t start = 0);

// "line 3, column 14: expected ':'"
std::string describe(const SyntaxError& error, std::string_view text);

}  // namespace warpgauge
