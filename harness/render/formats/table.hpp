// A table of text that any format can lay out.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace warpgauge {

enum class Align : std::uint8_t { left, right };

struct Column {
  std::string title;
  Align align = Align::left;
};

struct Table {
  std::vector<Column> columns;
  std::vector<std::vector<std::string>> rows;  // raw text: each format escapes it
  bool interactive = false;                    // a page can sort and filter it, however short
  // In text it is a list: a row's last cell goes below it, unless the next row ends the same way.
  bool listed = false;
};

// The columns that text takes in a terminal, for most scripts.
std::size_t code_points(const std::string& text);

// Aligned for a terminal, with control characters spelled out. Without titles there is no head row.
std::string text_table(const Table& table, const std::string& indent = "",
                       const std::string& gap = "  ");

}  // namespace warpgauge
