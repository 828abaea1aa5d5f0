// Text as editors and shells save it.
#pragma once

#include <string>

namespace warpgauge {

// Valid UTF-8, without a byte order mark, from UTF-8, UTF-16 or UTF-32 of either byte order. Bytes
// that are not UTF-8 are read as Windows-1252, so names that differ in them stay apart.
std::string to_utf8(std::string bytes);

// The code point must be at most U+10FFFF and no surrogate.
void append_utf8(std::string& text, char32_t code_point);

constexpr bool is_high_surrogate(char32_t unit) { return unit >= 0xd800 && unit < 0xdc00; }
constexpr bool is_low_surrogate(char32_t unit) { return unit >= 0xdc00 && unit < 0xe000; }
constexpr char32_t join_surrogates(char32_t high, char32_t low) {
  return 0x10000 + ((high - 0xd800) << 10U) + (low - 0xdc00);
}

}  // namespace warpgauge
