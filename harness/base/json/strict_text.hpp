// JSON as benchmark tools really write it, given to the parser as strict JSON, a token at a time.
// Words for numbers that are not finite become null, and what a string leaves bare is escaped.
#pragma once

#include <streambuf>
#include <string>
#include <string_view>

namespace warpgauge {

class StrictText : public std::streambuf {
 public:
  StrictText(std::string_view text, std::size_t start) : text_(text), start_(start), end_(start) {}

  // In the original text: the last token that was read, and the blanks after it.
  [[nodiscard]] std::size_t start() const { return start_; }
  [[nodiscard]] std::size_t end() const { return end_; }
  // The text has ended in that token, or before it.
  [[nodiscard]] bool ran_out() const { return ran_out_; }

 private:
  int_type underflow() override;
  void take_string();
  void take_word();

  std::string_view text_;
  std::size_t start_;
  std::size_t end_;
  std::string token_;
  bool ran_out_ = false;
  bool after_executable_ = false;
};

}  // namespace warpgauge
