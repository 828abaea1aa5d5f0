#include "render/formats/document.hpp"

#include <fmt/format.h>

#include <span>
#include <utility>

#include "base/text.hpp"
#include "render/formats/html.hpp"
#include "render/formats/markdown.hpp"

namespace warpgauge {
namespace {

constexpr std::size_t most_cell_bytes = 240;
constexpr std::size_t most_line_bytes = 1000;

// GitHub refuses a comment of more than 65,536 characters; the rest is room for the caller's own.
constexpr std::size_t most_markdown_bytes = 60000;

std::string shortened(std::string text, std::size_t most_bytes) {
  if (text.size() <= most_bytes) return text;
  std::size_t end = most_bytes;
  while (end > 0 && (static_cast<unsigned char>(text[end]) & 0xc0U) == 0x80) --end;
  text.resize(end);
  return text + "...";
}

Table first_rows(const Table& table, std::size_t most_rows) {
  Table kept{table.columns};
  for (std::size_t row = 0; row < std::min(most_rows, table.rows.size()); ++row) {
    for (std::string& cell : kept.rows.emplace_back(table.rows[row])) {
      cell = shortened(std::move(cell), most_cell_bytes);
    }
  }
  return kept;
}

std::string rows_left_out(const Table& table, std::size_t most_rows) {
  if (table.rows.size() <= most_rows) return "";
  return fmt::format("And {} more; the JSON and HTML output have them all.",
                     table.rows.size() - most_rows);
}

std::string markdown_line(const std::string& text) {
  return markdown_text(shortened(text, most_line_bytes));
}

std::string markdown_section(const Section& section, std::size_t most_rows) {
  std::string text = "\n### " + markdown_line(section.title) + "\n";
  if (!section.note.empty()) text += "\n" + markdown_line(section.note) + "\n";
  if (!section.table.rows.empty())
    text += "\n" + markdown_table(first_rows(section.table, most_rows));
  if (const std::string rest = rows_left_out(section.table, most_rows); !rest.empty())
    text += "\n" + rest + "\n";
  return text;
}

std::string compact_text(const Document& document) {
  std::string text = printable(document.headline) + '\n';
  for (const std::string& line : document.summary) text += printable(line) + '\n';
  for (const Section& section : document.sections) {
    text += '\n' + text_table(section.table);
    if (!section.note.empty()) text += section.note + '\n';
  }
  text += '\n';
  for (const std::string& warning : document.warnings)
    text += "Warning: " + printable(warning) + '\n';
  return text + printable(document.closing) + '\n';
}

// A listed table has each row's last cell below it, as prose.
std::string text_rows(const Table& whole, std::size_t most_rows) {
  if (!whole.listed) return text_table(first_rows(whole, most_rows), "  ");
  std::string text;
  std::string last_head;
  for (const auto& row : std::span(whole.rows).first(std::min(most_rows, whole.rows.size()))) {
    const std::string head(trim(join({row.begin(), row.end() - 1}, "  ")));
    if (std::exchange(last_head, head) != head) text += paragraph(head, "  ", "  ");
    text += paragraph(shortened(row.back(), most_line_bytes), "    ", "      ");
  }
  return text;
}

std::string document_text(const Document& document, std::size_t most_rows) {
  std::string text = paragraph(document.headline);
  for (const std::string& line : document.summary) text += paragraph(line, "  ", "    ");
  if (!document.warnings.empty()) text += '\n';
  for (const std::string& warning : document.warnings)
    text += paragraph(warning, "Warning: ", "  ");
  for (const Section& section : document.sections) {
    text += '\n' + paragraph(section.title);
    if (!section.note.empty()) text += paragraph(section.note, "  ", "  ");
    if (!section.table.rows.empty()) text += text_rows(section.table, most_rows);
    if (const std::string rest = rows_left_out(section.table, most_rows); !rest.empty())
      text += "  " + rest + '\n';
  }
  return text;
}

std::string document_markdown(const Document& document, std::size_t most_rows) {
  std::string text = "## " + markdown_line(document.headline) + "\n\n";
  for (const std::string& line : document.summary) text += "- " + markdown_line(line) + "\n";
  for (const std::string& warning : document.warnings) {
    text += "\n> **Warning:** " + markdown_line(warning) + "\n";
  }
  for (const Section& section : document.sections) text += markdown_section(section, most_rows);
  if (text.size() <= most_markdown_bytes) return text;
  if (most_rows > 1)
    return document_markdown(document, std::min(most_rows, most_markdown_bytes) * 3 / 4);
  text.resize(text.rfind('\n', most_markdown_bytes) + 1);
  return text + "\nCut to fit a comment; the JSON and HTML output have the rest.\n";
}

}  // namespace

std::string paragraph(std::string_view text, const std::string& indent,
                      const std::string& hanging) {
  constexpr std::size_t width = 100;
  std::string lines;
  std::string line = indent;
  bool has_words = false;
  for (const std::string& word : split(printable(text), ' ')) {
    if (has_words && code_points(line) + 1 + code_points(word) > width) {
      lines += line + '\n';
      line = hanging;
      has_words = false;
    }
    line += (has_words ? " " : "") + word;
    has_words = true;
  }
  return lines + line + '\n';
}

std::string lay_out(const Document& document, Format format) {
  if (format == Format::html) return html_page(document);
  if (format == Format::markdown) return document_markdown(document, document.most_rows);
  return document.compact ? compact_text(document) : document_text(document, document.most_rows);
}

}  // namespace warpgauge
