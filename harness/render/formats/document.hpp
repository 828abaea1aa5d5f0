// A report, a verdict or a history in words, tables and pictures, which each format lays out in its
// own way.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/errors.hpp"
#include "base/names.hpp"
#include "render/formats/table.hpp"

namespace warpgauge {

enum class Format : std::uint8_t {
  text,
  markdown,
  html,
  json,
  junit,
  csv,
  svg,
  gbench,
  gbench_summary,
  bmf
};

constexpr auto names(Format /*tag*/) {
  return std::to_array<std::string_view>({"text", "markdown", "html", "json", "junit", "csv", "svg",
                                          "gbench", "gbench-summary", "bmf"});
}

inline Format format_named(std::string_view name) { return from_name<Format>(name).value(); }

struct Section {
  std::string title;
  std::string note;          // a sentence or two; may be empty
  Table table;               // the rows that matter most come first; may have none
  std::string picture_html;  // only a page shows it
};

// All text is raw: each format escapes it.
struct Document {
  std::string headline;
  std::vector<std::string> summary;  // short lines
  std::vector<std::string> warnings;
  std::vector<Section> sections;
  std::string closing;  // a last line, where a terminal leaves it in view
  // Text and Markdown cut longer tables, and say so.
  std::size_t most_rows = 25;
  bool compact = false;  // text has no titles, indents or cuts, and each note is below its table
  std::optional<ExitCode> outcome{};  // of a verdict, which a page shows at a glance

  // Unless it has neither rows nor a picture.
  void add(Section section) {
    if (!section.table.rows.empty() || !section.picture_html.empty())
      sections.push_back(std::move(section));
  }
};

// Breaks at spaces, so that prose fits a terminal. `hanging` starts each line after the first.
std::string paragraph(std::string_view text, const std::string& indent = "",
                      const std::string& hanging = "");

// Whether `lay_out` takes it.
constexpr bool is_laid_out(Format format) {
  return format == Format::text || format == Format::markdown || format == Format::html;
}

// As text, Markdown or HTML. Markdown is always short enough for a pull-request comment.
std::string lay_out(const Document& document, Format format);

}  // namespace warpgauge
