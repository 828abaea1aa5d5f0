// Small string helpers.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace warpgauge {

std::string_view trim(std::string_view text);

// Of the ASCII letters.
std::string lowercase(std::string_view text);

// As the start of a sentence.
std::string capitalized(std::string text);

// Keeps empty pieces, so that "a,,b" can be refused.
std::vector<std::string> split(std::string_view text, char separator);

std::string join(const std::vector<std::string>& pieces, std::string_view separator);

// "a, b, c and 4 more"
std::string join_some(std::vector<std::string> pieces, std::size_t most);

// Text from outside, safe for a terminal: control characters are spelled out as \x1b.
std::string printable(std::string_view text);

// As one word of a shell's command, quoted where need be.
std::string shell_word(const std::string& text);

// The number that the value reads as, when it is printed with this many significant digits.
double rounded_to_digits(double value, int digits);

// "1 case", "2 cases".
std::string count_of(std::uint64_t count, std::string_view noun);

// "512 bytes", "1.5 GiB".
std::string format_bytes(std::uint64_t size_bytes);

// "2^20" for a power of two from 1024 up, plain digits otherwise.
std::string format_size(std::uint64_t size);

}  // namespace warpgauge
