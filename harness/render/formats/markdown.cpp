#include "render/formats/markdown.hpp"

#include "base/text.hpp"

namespace warpgauge {
namespace {

// GitHub finds mentions, issue numbers, emoji and bare links after it has undone escapes, so only
// a character in between stops them. This one, the word joiner, has no width.
constexpr std::string_view joiner = "&#8288;";

bool starts_link(std::string_view before, char next) {
  return (before.ends_with(':') && next != ' ') || (before.ends_with("www") && next == '.') ||
         before.ends_with('@') || before.ends_with('#');
}

}  // namespace

std::string markdown_text(std::string_view text) {
  constexpr std::string_view markup = "\\`*_[]|~#$!";
  const std::string plain = printable(text);
  std::string escaped;
  for (std::size_t at = 0; at < plain.size(); ++at) {
    const char next = plain[at];
    if (starts_link(std::string_view(plain).substr(0, at), next)) escaped += joiner;
    if (next == '<') {
      escaped += "&lt;";
    } else if (next == '>') {
      escaped += "&gt;";
    } else if (next == '&') {
      escaped += "&amp;";
    } else {
      if (markup.find(next) != std::string_view::npos) escaped += '\\';
      escaped += next;
    }
  }
  return escaped;
}

std::string markdown_table(const Table& table) {
  std::string head = "|";
  std::string rule = "|";
  for (const Column& column : table.columns) {
    head += " " + markdown_text(column.title) + " |";
    rule += column.align == Align::left ? "---|" : "---:|";
  }
  std::string text = head + '\n' + rule + '\n';
  for (const std::vector<std::string>& row : table.rows) {
    text += '|';
    for (std::size_t column = 0; column < table.columns.size(); ++column) {
      text += " " + (column < row.size() ? markdown_text(row[column]) : "") + " |";
    }
    text += '\n';
  }
  return text;
}

}  // namespace warpgauge
