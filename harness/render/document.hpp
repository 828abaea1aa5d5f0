// A verdict in words and tables, which each format lays out in its own way.
#pragma once

#include <string>
#include <vector>

#include "render/table.hpp"

namespace warpgauge {

struct Section {
  std::string title;
  std::string note;  // a sentence or two; may be empty
  Table table;       // the rows that matter most come first; may have none
};

// All text is raw: each format escapes it.
struct Document {
  std::string headline;
  std::vector<std::string> summary;  // short lines
  std::vector<std::string> warnings;
  std::vector<Section> sections;
};

inline constexpr std::size_t default_most_rows = 25;

// For a terminal. Long tables are cut, and say so.
std::string document_text(const Document& document, std::size_t most_rows = default_most_rows);

// Cut in the same way, and always short enough for a pull-request comment.
std::string document_markdown(const Document& document, std::size_t most_rows = default_most_rows);

}  // namespace warpgauge
