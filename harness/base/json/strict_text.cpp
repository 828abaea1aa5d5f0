#include "base/json/strict_text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>

namespace warpgauge {
namespace {

constexpr bool is_blank(char c) { return c == ' ' || c == '\n' || c == '\r' || c == '\t'; }
constexpr bool is_mark(char c) {
  return c == ',' || c == ':' || (c | 32) == '{' || (c | 32) == '}';
}

}  // namespace

StrictText::int_type StrictText::underflow() {
  start_ = end_;
  ran_out_ = start_ == text_.size();
  if (ran_out_) return traits_type::eof();
  token_.assign(1, text_[end_++]);
  if (token_[0] == '"') {
    take_string();
  } else if (!is_mark(token_[0]) && !is_blank(token_[0])) {
    take_word();
    token_ += ' ';  // or the parser would look into the next token for the end of this one
  }
  while (end_ < text_.size() && is_blank(text_[end_])) token_ += text_[end_++];
  setg(token_.data(), token_.data(), token_.data() + token_.size());
  return traits_type::to_int_type(token_[0]);
}

// Google Benchmark leaves control characters in messages as they are and, before 1.5, the
// backslashes of its executable's path. A line break ends a string that lacks its quote.
void StrictText::take_string() {
  for (bool escaped = false; !(ran_out_ = end_ == text_.size());) {
    const char next = text_[end_];
    if (next == '\n' || next == '\r') break;
    ++end_;
    if (escaped && after_executable_ && next != '"' && next != '\\') token_ += '\\';
    if (static_cast<unsigned char>(next) < ' ') {
      token_ += fmt::format("\\u{:04x}", int{next});
    } else {
      token_ += next;
    }
    if (next == '"' && !escaped) break;
    escaped = !escaped && next == '\\';
  }
  after_executable_ = token_ == "\"executable\"";
}

// C libraries print inf, -Infinity, NaN or -nan(ind), and 1e999 is as infinite as those.
void StrictText::take_word() {
  const auto ends_word = [](char c) { return is_mark(c) || is_blank(c) || c == '"'; };
  end_ = std::find_if(text_.begin() + end_, text_.end(), ends_word) - text_.begin();
  ran_out_ = end_ == text_.size();
  token_ = text_.substr(start_, end_ - start_);
  if (token_.size() < 300 && std::ranges::max(token_) <= '9') return;
  char* stop = nullptr;
  if (!std::isfinite(std::strtod(token_.c_str(), &stop)) && *stop == '\0') token_ = "null";
}

}  // namespace warpgauge
