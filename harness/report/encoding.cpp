#include "report/encoding.hpp"

#include <algorithm>
#include <array>
#include <functional>
#include <numeric>
#include <string_view>

namespace warpgauge {
namespace {

using namespace std::string_view_literals;

constexpr std::string_view utf8_mark = "\xef\xbb\xbf";

struct WideEncoding {
  std::string_view mark;
  std::size_t unit_bytes;
  bool big_endian;

  [[nodiscard]] char32_t unit_at(std::string_view bytes, std::size_t at) const {
    char32_t unit = 0;
    for (std::size_t byte = 0; byte < unit_bytes; ++byte) {
      const std::size_t from = big_endian ? byte : unit_bytes - 1 - byte;
      unit = unit << 8U | static_cast<unsigned char>(bytes[at + from]);
    }
    return unit;
  }

  // JSON and console output both open in ASCII, which tells the encodings apart without a mark.
  [[nodiscard]] bool opens(std::string_view bytes) const {
    if (bytes.starts_with(mark)) return true;
    const auto is_ascii = [](char32_t unit) { return unit > 0 && unit < 0x80; };
    return bytes.size() >= 2 * unit_bytes && is_ascii(unit_at(bytes, 0)) &&
           is_ascii(unit_at(bytes, unit_bytes));
  }
};

// UTF-32 comes first, because its little-endian mark starts with that of UTF-16.
constexpr std::array<WideEncoding, 4> wide_encodings{{{"\xff\xfe\0\0"sv, 4, false},
                                                      {"\0\0\xfe\xff"sv, 4, true},
                                                      {"\xff\xfe"sv, 2, false},
                                                      {"\xfe\xff"sv, 2, true}}};

std::string from_wide(std::string_view bytes, const WideEncoding& encoding) {
  const std::size_t step = encoding.unit_bytes;
  std::string text;
  text.reserve(bytes.size() / step);
  for (std::size_t at = 0; at + step <= bytes.size(); at += step) {
    char32_t unit = encoding.unit_at(bytes, at);
    if (is_high_surrogate(unit) && at + 2 * step <= bytes.size() &&
        is_low_surrogate(encoding.unit_at(bytes, at + step))) {
      at += step;
      unit = join_surrogates(unit, encoding.unit_at(bytes, at));
    }
    const bool valid = unit <= 0x10ffff && !is_high_surrogate(unit) && !is_low_surrogate(unit);
    append_utf8(text, valid ? unit : U'\ufffd');
  }
  return text;
}

// The length of the well-formed UTF-8 sequence that opens the text, or 0.
std::size_t sequence_length(std::string_view text) {
  const auto byte = [&](std::size_t at) { return static_cast<unsigned char>(text[at]); };
  if (byte(0) < 0x80) return 1;
  if (byte(0) < 0xc2 || byte(0) > 0xf4) return 0;
  const std::size_t length = 2U + (byte(0) >= 0xe0 ? 1U : 0U) + (byte(0) >= 0xf0 ? 1U : 0U);
  if (text.size() < length) return 0;
  char32_t code_point = byte(0) & (0x7fU >> length);
  for (std::size_t at = 1; at < length; ++at) {
    if ((byte(at) & 0xc0U) != 0x80) return 0;
    code_point = code_point << 6U | (byte(at) & 0x3fU);
  }
  constexpr std::array<char32_t, 5> least{0, 0, 0x80, 0x800, 0x10000};
  const bool valid = code_point >= least.at(length) && code_point <= 0x10ffff &&
                     !is_high_surrogate(code_point) && !is_low_surrogate(code_point);
  return valid ? length : 0;
}

char32_t from_windows_1252(unsigned char byte) {
  constexpr std::u16string_view from_0x80 = u"€\x81‚ƒ„…†‡ˆ‰Š‹Œ\x8dŽ\x8f\x90‘’“”•–—˜™š›œ\x9džŸ";
  static_assert(from_0x80.size() == 32);
  return byte < 0xa0 ? from_0x80[byte - 0x80U] : byte;
}

std::string from_narrow(std::string_view bytes) {
  std::string text;
  text.reserve(bytes.size());
  while (!bytes.empty()) {
    const std::size_t length = sequence_length(bytes);
    if (length == 0) append_utf8(text, from_windows_1252(static_cast<unsigned char>(bytes[0])));
    text += bytes.substr(0, length);
    bytes.remove_prefix(std::max<std::size_t>(length, 1));
  }
  return text;
}

}  // namespace

void append_utf8(std::string& text, char32_t code_point) {
  if (code_point < 0x80) {
    text += static_cast<char>(code_point);
    return;
  }
  unsigned tail = 1U + (code_point >= 0x800 ? 1U : 0U) + (code_point >= 0x10000 ? 1U : 0U);
  text += static_cast<char>((0xff80U >> tail) | (code_point >> (6 * tail)));
  while (tail-- > 0) text += static_cast<char>(0x80U | ((code_point >> (6 * tail)) & 0x3fU));
}

std::string to_utf8(std::string bytes) {
  const auto* wide = std::ranges::find_if(
      wide_encodings, [&](const WideEncoding& encoding) { return encoding.opens(bytes); });
  if (wide != wide_encodings.end()) {
    bytes = from_wide(bytes, *wide);
  } else if (std::reduce(bytes.begin(), bytes.end(), 0U, std::bit_or<unsigned char>()) >= 0x80) {
    bytes = from_narrow(bytes);
  }
  if (bytes.starts_with(utf8_mark)) bytes.erase(0, utf8_mark.size());
  return bytes;
}

}  // namespace warpgauge
