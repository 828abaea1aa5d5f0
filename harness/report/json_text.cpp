#include "report/json_text.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <unordered_set>

#include "report/encoding.hpp"

namespace warpgauge {
namespace {

constexpr bool is_digit(char c) { return c >= '0' && c <= '9'; }
constexpr bool is_blank(char c) { return c == ' ' || c == '\n' || c == '\r' || c == '\t'; }
constexpr bool is_continuation(unsigned char byte) { return (byte & 0xc0U) == 0x80; }

template <typename Number>
std::optional<Number> whole_number(std::string_view digits, int base = 10) {
  Number number = 0;
  const auto [stop, error] = std::from_chars(digits.begin(), digits.end(), number, base);
  if (error != std::errc() || stop != digits.end()) return std::nullopt;
  return number;
}

class Parser {
 public:
  Parser(std::string_view text, std::size_t start) : text_(text), at_(start) {}

  ParsedJson document() {
    Json root = value(0);
    skip_blanks();
    return {std::move(root), at_, std::move(repeated_key_)};
  }

 private:
  struct Member {
    std::string key;
    Json value;
    std::size_t offset;
  };

  [[nodiscard]] char peek() const { return at_ < text_.size() ? text_[at_] : '\0'; }

  bool skip(char wanted) {
    if (peek() != wanted) return false;
    ++at_;
    return true;
  }

  void skip_blanks() {
    while (is_blank(peek())) ++at_;
  }

  bool skip_token(char wanted) {
    skip_blanks();
    return skip(wanted);
  }

  [[noreturn]] void expected(std::string_view what) const {
    // A word or number that runs into the end of the file was cut short, not misspelled.
    if (text_.find_first_of(",:]}\"\n", at_) == std::string_view::npos) {
      throw SyntaxError(text_.size(), fmt::format("the file is cut off; expected {}", what));
    }
    std::size_t end = std::min({text_.find_first_of("\r\n", at_ + 1), at_ + 20, text_.size()});
    while (end < text_.size() && is_continuation(text_[end])) ++end;
    throw SyntaxError(
        at_, fmt::format("expected {}, found '{}'", what, printable(text_.substr(at_, end - at_))));
  }

  // NOLINTBEGIN(misc-no-recursion): json_depth_limit bounds it.
  Json value(std::size_t depth) {
    skip_blanks();
    const char first = peek();
    if (first == '"') return string();
    if (first != '{' && first != '[') return scalar();
    if (depth == json_depth_limit) {
      throw SyntaxError(at_, fmt::format("nesting is deeper than the limit of {} levels", depth));
    }
    ++at_;
    return first == '{' ? object(depth + 1) : array(depth + 1);
  }

  Json array(std::size_t depth) {
    if (skip_token(']')) return Json::array();
    Json::array_t elements;
    numbers_.clear();
    if (skip_short_decimals()) {
      elements.assign(numbers_.begin(), numbers_.end());
    } else {
      do {
        elements.push_back(value(depth));
      } while (skip_token(','));
    }
    if (!skip(']')) expected("',' or ']'");
    return elements;
  }

  Json object(std::size_t depth) {
    if (skip_token('}')) return Json::object();
    const std::size_t first = members_.size();
    do {
      skip_blanks();
      const std::size_t offset = at_;
      if (peek() != '"') expected("a key in double quotes");
      std::string key = string();
      if (!skip_token(':')) expected("':'");
      skip_blanks();
      // Google Benchmark before 1.5 leaves the backslashes of a Windows path as they are.
      Json member = key == "executable" && peek() == '"' ? Json(string(true)) : value(depth);
      members_.push_back({std::move(key), std::move(member), offset});
    } while (skip_token(','));
    if (!skip('}')) expected("',' or '}'");
    return take_members(first);
  }
  // NOLINTEND(misc-no-recursion)

  Json take_members(std::size_t first) {
    if (!repeated_key_) note_repeated_key(first);
    Json result = Json::object();
    // Appending to the underlying vector avoids a search for each key.
    Json::object_t::Container& members = result.get_ref<Json::object_t&>();
    members.reserve(members_.size() - first);
    for (std::size_t index = first; index < members_.size(); ++index) {
      members.emplace_back(std::move(members_[index].key), std::move(members_[index].value));
    }
    members_.resize(first);
    return result;
  }

  void note_repeated_key(std::size_t first) {
    const auto begin = members_.begin() + static_cast<std::ptrdiff_t>(first);
    const bool few = members_.end() - begin <= 32;
    std::unordered_set<std::string_view> seen;
    for (auto member = begin; member != members_.end(); ++member) {
      if (few ? std::ranges::find(begin, member, member->key, &Member::key) == member
              : seen.insert(member->key).second) {
        continue;
      }
      repeated_key_.emplace(member->offset,
                            fmt::format("the key \"{}\" appears twice", printable(member->key)));
      return;
    }
  }

  // Control characters pass, as Google Benchmark leaves them in messages; a line break does not.
  std::string string(bool keep_stray_backslashes = false) {
    std::string result;
    ++at_;
    for (;;) {
      const std::size_t start = at_;
      for (char c = peek(); c != '"' && c != '\\' && c != '\n' && c != '\r' && c != '\0';) {
        ++at_;
        c = peek();
      }
      result += text_.substr(start, at_ - start);
      if (skip('"')) return result;
      if (!skip('\\')) expected("the closing quote");
      if (escape(result)) continue;
      if (!keep_stray_backslashes) expected(R"(an escape such as \\ or \u00b5)");
      result += '\\';
    }
  }

  bool escape(std::string& result) {
    constexpr std::string_view letters = "\"\\/bfnrt";
    constexpr std::string_view meanings = "\"\\/\b\f\n\r\t";
    if (const std::size_t index = letters.find(peek()); index != std::string_view::npos) {
      result += meanings[index];
      ++at_;
      return true;
    }
    std::optional<char32_t> code_point = code_unit(at_ - 1);
    if (!code_point || is_low_surrogate(*code_point)) return false;
    if (is_high_surrogate(*code_point)) {
      const std::optional<char32_t> low = code_unit(at_ + 5);
      if (!low || !is_low_surrogate(*low)) return false;
      code_point = join_surrogates(*code_point, *low);
      at_ += 6;
    }
    at_ += 5;
    append_utf8(result, *code_point);
    return true;
  }

  [[nodiscard]] std::optional<char32_t> code_unit(std::size_t at) const {
    if (at + 6 > text_.size() || text_.substr(at, 2) != "\\u") return std::nullopt;
    return whole_number<std::uint16_t>(text_.substr(at + 2, 4), 16);
  }

  // Most of a report is lists such as [5.12,5.088], and this reads one into `numbers_` several
  // times faster than `value` would. It reads nothing unless the whole list is of that kind.
  bool skip_short_decimals() {
    const std::size_t start = at_;
    for (double number = 0; skip_short_decimal(number);) {
      numbers_.push_back(number);
      if (peek() == ']') return true;
      if (!skip(',')) break;
    }
    at_ = start;
    return false;
  }

  // Up to 15 digits and their power of ten are both exact, so the quotient is correctly rounded.
  bool skip_short_decimal(double& number) {
    constexpr std::size_t most_digits = 15;
    const std::size_t start = at_;
    std::uint64_t digits = 0;
    if (!skip('0')) {
      for (; is_digit(peek()); ++at_) digits = 10 * digits + (text_[at_] - '0');
    }
    if (at_ == start || !skip('.') || !is_digit(peek())) return false;
    std::uint64_t scale = 1;
    for (; is_digit(peek()); ++at_, scale *= 10) digits = 10 * digits + (text_[at_] - '0');
    if (at_ - start > most_digits + 1) return false;
    number = static_cast<double>(digits) / static_cast<double>(scale);
    return true;
  }

  Json scalar() {
    const std::size_t start = at_;
    skip('-');
    if (is_digit(peek())) return number(start);
    at_ = start;
    if (skip_word("true")) return true;
    if (skip_word("false")) return false;
    if (skip_word("null")) return nullptr;
    // What C libraries print for a number that is not finite: inf, -Infinity, NaN, -nan(ind).
    double word = 0;
    const auto [stop, error] = std::from_chars(text_.data() + at_, text_.end(), word);
    if (error != std::errc() || std::isfinite(word)) expected("a value");
    at_ = static_cast<std::size_t>(stop - text_.data());
    return word;
  }

  bool skip_word(std::string_view word) {
    if (!text_.substr(at_).starts_with(word)) return false;
    at_ += word.size();
    return true;
  }

  void skip_digits() {
    if (!is_digit(peek())) expected("a digit");
    while (is_digit(peek())) ++at_;
  }

  Json number(std::size_t start) {
    if (!skip('0')) skip_digits();
    const std::size_t whole_end = at_;
    if (skip('.')) skip_digits();
    if (skip('e') || skip('E')) {
      if (!skip('-')) skip('+');
      skip_digits();
    }
    const std::string_view digits = text_.substr(start, at_ - start);
    if (at_ == whole_end) {
      if (const auto natural = whole_number<std::uint64_t>(digits)) return *natural;
      if (const auto negative = whole_number<std::int64_t>(digits)) return *negative;
    }
    double real = 0;
    if (std::from_chars(digits.begin(), digits.end(), real).ec == std::errc()) return real;
    return std::strtod(std::string(digits).c_str(), nullptr);  // out of range: infinity or 0
  }

  std::string_view text_;
  std::size_t at_;
  std::vector<double> numbers_;
  // The members of every open object, so that each object is allocated once, at its final size.
  std::vector<Member> members_;
  std::optional<SyntaxError> repeated_key_;
};

}  // namespace

ParsedJson parse_json(std::string_view text, std::size_t start) {
  return Parser(text, start).document();
}

std::string describe(const SyntaxError& error, std::string_view text) {
  std::size_t line = 1;
  std::size_t column = 1;
  for (std::size_t at = 0; at < std::min(error.offset(), text.size()); ++at) {
    if (text[at] == '\n' || (text[at] == '\r' && text.substr(at, 2) != "\r\n")) {
      ++line;
      column = 1;
    } else if (!is_continuation(text[at])) {
      ++column;
    }
  }
  return fmt::format("line {}, column {}: {}", line, column, error.what());
}

}  // namespace warpgauge
