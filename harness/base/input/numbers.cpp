#include "base/input/numbers.hpp"

#include <fmt/format.h>
#include <boost/algorithm/string/replace.hpp>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <optional>
#include <utility>

#include "base/errors.hpp"
#include "base/input/pattern.hpp"
#include "base/text.hpp"

namespace warpgauge {
namespace {

// Holds every 64-bit count exactly, and shows an overflow as a value that is too large.
using WideCount = long double;

std::optional<WideCount> read_digits(std::string_view text) {
  if (text.empty() || text.find_first_not_of("0123456789") != std::string_view::npos) {
    return std::nullopt;
  }
  WideCount value = 0;
  for (const char digit : text) value = value * 10 + (digit - '0');
  return value;
}

// Digits with an optional fraction, times `scale`. Dividing last keeps 1.1e6 whole.
std::optional<WideCount> read_scaled(std::string_view text, WideCount scale) {
  const std::size_t point = text.find('.');
  std::string digits(text);
  if (point != std::string_view::npos) digits.erase(point, 1);
  const std::optional<WideCount> whole = read_digits(digits);
  if (!whole) return std::nullopt;
  const std::size_t places = point == std::string_view::npos ? 0 : digits.size() - point;
  return *whole * scale / std::pow(10.0L, static_cast<WideCount>(places));
}

std::optional<WideCount> read_power(std::string_view base_text, std::string_view rest) {
  const std::size_t sign = rest.find_first_of("+-");
  const auto base = read_digits(base_text);
  const auto exponent = read_digits(rest.substr(0, sign));
  const auto offset = read_digits(sign == std::string_view::npos ? "0" : rest.substr(sign + 1));
  if (!base || !exponent || !offset) return std::nullopt;
  const bool minus = sign != std::string_view::npos && rest[sign] == '-';
  return std::pow(*base, *exponent) + (minus ? -*offset : *offset);
}

std::optional<WideCount> read_count(std::string_view text) {
  if (text.starts_with("0x")) {
    std::uint64_t value = 0;
    const auto [end, error] = std::from_chars(text.begin() + 2, text.end(), value, 16);
    return error == std::errc{} && end == text.end() ? std::optional<WideCount>(value)
                                                     : std::nullopt;
  }
  if (const std::size_t caret = text.find('^'); caret != std::string_view::npos) {
    return read_power(text.substr(0, caret), text.substr(caret + 1));
  }
  if (const std::size_t shift = text.find("<<"); shift != std::string_view::npos) {
    const auto factor = read_digits(text.substr(0, text.find_first_of("ul<")));  // as in 1ull<<32
    const auto bits = read_digits(text.substr(shift + 2));
    if (!factor || !bits ||
        text.substr(0, shift).find_first_not_of("0123456789ul") != std::string_view::npos)
      return std::nullopt;
    return *factor * std::exp2(*bits);
  }
  if (const std::size_t mark = text.find('e'); mark != std::string_view::npos) {
    const auto exponent =
        read_digits(text.substr(mark + (text.substr(mark + 1, 1) == "+" ? 2 : 1)));
    if (!exponent) return std::nullopt;
    return read_scaled(text.substr(0, mark), std::pow(10.0L, *exponent));
  }
  constexpr auto suffixes = std::to_array<std::pair<std::string_view, double>>({{"ki", 0x1p10},
                                                                                {"mi", 0x1p20},
                                                                                {"gi", 0x1p30},
                                                                                {"ti", 0x1p40},
                                                                                {"k", 1e3},
                                                                                {"m", 1e6},
                                                                                {"g", 1e9}});
  for (const auto& [suffix, scale] : suffixes) {
    if (text.ends_with(suffix))
      return read_scaled(text.substr(0, text.size() - suffix.size()), scale);
  }
  return read_digits(text);
}

// In lower case, and without the marks of "131,072" or the spaces of "1 << 20" or "48 K". Those
// between digits stay, and fail.
std::string tidied(std::string_view text) {
  std::string tidy;
  for (const std::string& word : split(lowercase(trim(text)), ' ')) {
    if (word.empty()) continue;
    tidy +=
        !tidy.empty() && read_digits(tidy.substr(tidy.size() - 1)) && read_digits(word.substr(0, 1))
            ? " " + word
            : word;
  }
  boost::replace_all(tidy, "**", "^");
  if (has_match(R"(^\d{1,3}([,_']\d{3})+\D*$)", tidy))
    std::erase_if(tidy,
                  [](char letter) { return letter == ',' || letter == '_' || letter == '\''; });
  return tidy;
}

template <typename T>
void append_once(std::vector<T>& values, T value) {
  if (std::ranges::find(values, value) == values.end()) values.push_back(std::move(value));
}

}  // namespace

std::uint64_t parse_count(std::string_view text, std::string_view what, std::uint64_t least,
                          std::uint64_t most) {
  const std::optional<WideCount> value = read_count(tidied(text));
  if (!value || *value != std::floor(*value)) {
    throw InputError(fmt::format(
        "{}: '{}' is not a whole number of {} or more. Write it like 1000003, 2^20, 1e6 or 16Mi.",
        what, printable(text), least));
  }
  if (*value < static_cast<WideCount>(least)) {
    throw InputError(fmt::format("{}: {} is too small; the least is {}.", what, trim(text), least));
  }
  if (*value > static_cast<WideCount>(most)) {
    throw InputError(
        fmt::format("{}: {} is too large; the most is {}.", what, trim(text), format_size(most)));
  }
  return static_cast<std::uint64_t>(*value);
}

std::uint64_t parse_bytes(std::string_view text, std::string_view what) {
  std::string count = tidied(text);
  if (count.ends_with('b') && !count.starts_with("0x")) count.pop_back();
  if (count.ends_with('k') || count.ends_with('m') || count.ends_with('g')) count += 'i';
  return parse_count(read_count(count) ? count : text, what);
}

void refuse_digit_groups(std::string_view text, std::string_view what) {
  const std::vector<std::string> groups = split(text, ',');
  const auto is_padded = [](const std::string& group) {
    return group.size() > 1 && group[0] == '0' && read_digits(group.substr(0, 2));
  };
  if (std::none_of(groups.begin() + 1, groups.end(), is_padded)) return;
  throw InputError(
      fmt::format("{}: '{}' is ambiguous, since a comma parts values and a group starts with 0. "
                  "Write a number without commas.",
                  what, printable(text)));
}

std::vector<std::uint64_t> parse_counts(std::string_view text, std::string_view what,
                                        std::uint64_t least, std::uint64_t most) {
  // "128,256" is two numbers, but nobody writes the second of two as 072.
  if (has_match(R"(^(?=.*,0)[1-9]\d{0,2}(,\d{3})+$)", trim(text)))
    return {parse_count(text, what, least, most)};
  refuse_digit_groups(text, what);
  std::vector<std::uint64_t> counts;
  for (const std::string& word : parse_list(text, what)) {
    const std::size_t dots = word.find("..");
    if (dots == std::string::npos) {
      append_once(counts, parse_count(word, what, least, most));
      continue;
    }
    const std::uint64_t first =
        parse_count(word.substr(0, dots), what, std::max<std::uint64_t>(least, 1), most);
    const std::uint64_t last = parse_count(word.substr(dots + 2), what, least, most);
    if (last < first) {
      throw InputError(
          fmt::format("{}: the range {} runs backwards. Put the smaller end first.", what, word));
    }
    for (std::uint64_t count = first;; count *= 2) {
      append_once(counts, count);
      if (count > last / 2) break;
    }
  }
  return counts;
}

double parse_real(std::string_view text, std::string_view what, double least, double most) {
  text = trim(text);
  double value = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (error != std::errc{} || end != text.data() + text.size() || !std::isfinite(value)) {
    throw InputError(fmt::format("{}: '{}' is not a number.", what, printable(text)));
  }
  if (value < least || value > most) {
    throw InputError(fmt::format("{}: {} is outside {} to {}.", what, text, least, most));
  }
  return value;
}

double parse_duration(std::string_view text, std::string_view what, double unit_s, double least,
                      double most) {
  constexpr auto units = std::to_array<std::pair<std::string_view, double>>(
      {{"us", 1e-6}, {"ms", 1e-3}, {"sec", 1}, {"s", 1}, {"min", 60}, {"m", 60}, {"h", 3600}});
  const std::string tidy = tidied(text);
  for (const auto& [unit, seconds] : units) {
    if (!tidy.ends_with(unit) || !read_scaled(tidy.substr(0, tidy.size() - unit.size()), 1))
      continue;
    const double scale = seconds / unit_s;
    return scale * parse_real(tidy.substr(0, tidy.size() - unit.size()),
                              fmt::format("{}, in {}", what, unit), least / scale, most / scale);
  }
  return parse_real(text, what, least, most);
}

std::vector<std::string> parse_list(std::string_view text, std::string_view what) {
  std::vector<std::string> words;
  for (const std::string& piece : split(text, ',')) {
    if (trim(piece).empty()) {
      throw InputError(fmt::format("{}: '{}' has an empty entry. Separate values with one comma.",
                                   what, printable(text)));
    }
    append_once(words, std::string(trim(piece)));
  }
  return words;
}

std::size_t parse_choice(const std::string& name, std::string_view what,
                         const std::vector<std::string>& known) {
  auto found = std::ranges::find(known, name);
  if (found == known.end()) found = std::ranges::find(known, lowercase(trim(name)), lowercase);
  if (found != known.end()) return static_cast<std::size_t>(found - known.begin());
  throw InputError(fmt::format("{}: there is no '{}'. Choose from {}.", what, printable(name),
                               join(known, ", ")));
}

}  // namespace warpgauge
