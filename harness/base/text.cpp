#include "base/text.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <bit>
#include <boost/algorithm/string/case_conv.hpp>
#include <boost/algorithm/string/replace.hpp>
#include <boost/algorithm/string/split.hpp>
#include <cstring>
#include <locale>

namespace warpgauge {

std::string_view trim(std::string_view text) {
  constexpr std::string_view blanks = " \t\r\n";
  const std::size_t first = text.find_first_not_of(blanks);
  if (first == std::string_view::npos) return {};
  return text.substr(first, text.find_last_not_of(blanks) - first + 1);
}

std::string lowercase(std::string_view text) {
  return boost::to_lower_copy(std::string(text), std::locale::classic());
}

std::string capitalized(std::string text) {
  if (!text.empty()) text[0] = std::toupper(text[0], std::locale::classic());
  return text;
}

std::vector<std::string> split(std::string_view text, char separator) {
  std::vector<std::string> pieces;
  return boost::split(pieces, text, [&](char next) { return next == separator; });
}

std::string join(const std::vector<std::string>& pieces, std::string_view separator) {
  return fmt::to_string(fmt::join(pieces, separator));
}

std::string join_some(std::vector<std::string> pieces, std::size_t most) {
  if (pieces.size() <= most) return join(pieces, ", ");
  const std::size_t left_out = pieces.size() - most;
  pieces.resize(most);
  return fmt::format("{} and {} more", join(pieces, ", "), left_out);
}

std::string printable(std::string_view text) {
  std::string safe;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const auto byte = static_cast<unsigned char>(text[at]);
    const auto next = static_cast<unsigned char>(at + 1 < text.size() ? text[at + 1] : 0);
    if (byte < 0x20 || byte == 0x7f) {
      safe += fmt::format("\\x{:02x}", byte);
    } else if (byte == 0xc2 && next >= 0x80 && next < 0xa0) {  // the C1 controls, in UTF-8
      safe += fmt::format("\\x{:02x}", next);
      ++at;
    } else {
      safe += text[at];
    }
  }
  return safe;
}

std::string shell_word(const std::string& text) {
  const auto is_plain = [](char letter) {
    return std::isalnum(static_cast<unsigned char>(letter)) != 0 ||
           std::strchr("_-+=.,/:@", letter) != nullptr;
  };
  if (!text.empty() && std::ranges::all_of(text, is_plain)) return text;
  return "'" + boost::replace_all_copy(text, "'", R"('\'')") + "'";
}

double rounded_to_digits(double value, int digits) {
  return std::strtod(fmt::format("{:.{}g}", value, digits).c_str(), nullptr);
}

std::string count_of(std::uint64_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

std::string format_bytes(std::uint64_t size_bytes) {
  if (size_bytes < 1024) return count_of(size_bytes, "byte");
  constexpr std::array units{"KiB", "MiB", "GiB", "TiB", "PiB", "EiB"};
  const int step = (static_cast<int>(std::bit_width(size_bytes)) - 1) / 10;
  const double scaled = static_cast<double>(size_bytes) / static_cast<double>(1ULL << (10 * step));
  return fmt::format("{:.4g} {}", scaled, units.at(step - 1));
}

std::string format_size(std::uint64_t size) {
  if (size >= 1024 && std::has_single_bit(size)) return fmt::format("2^{}", std::countr_zero(size));
  return std::to_string(size);
}

}  // namespace warpgauge
