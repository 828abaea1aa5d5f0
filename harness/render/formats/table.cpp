#include "render/formats/table.hpp"

#include <algorithm>

#include "base/text.hpp"

namespace warpgauge {
namespace {

std::string text_list(const Table& table) {
  std::string text;
  for (auto row = table.rows.begin(); row != table.rows.end(); ++row) {
    text += printable(join({row->begin(), row->end() - 1}, "  ")) + '\n';
    const bool goes_on =
        row + 1 != table.rows.end() && std::equal(row->begin() + 1, row->end(), row[1].begin() + 1);
    if (!goes_on && !row->back().empty()) text += "  " + printable(row->back()) + '\n';
  }
  return text;
}

}  // namespace

std::size_t code_points(const std::string& text) {
  return static_cast<std::size_t>(std::ranges::count_if(
      text, [](char byte) { return (static_cast<unsigned char>(byte) & 0xc0U) != 0x80; }));
}

std::string text_table(const Table& table, const std::string& indent, const std::string& gap) {
  if (table.listed) return text_list(table);
  std::vector<std::vector<std::string>> lines = table.rows;
  std::vector<std::string> titles;
  for (const Column& column : table.columns) titles.push_back(column.title);
  if (!join(titles, "").empty()) lines.insert(lines.begin(), titles);

  std::vector<std::size_t> widths(table.columns.size());
  for (std::vector<std::string>& line : lines) {
    line.resize(widths.size());
    for (std::size_t column = 0; column < widths.size(); ++column) {
      line[column] = printable(line[column]);
      widths[column] = std::max(widths[column], code_points(line[column]));
    }
  }

  std::string text;
  for (std::vector<std::string>& line : lines) {
    for (std::size_t column = 0; column < widths.size(); ++column) {
      std::string& cell = line[column];
      const bool left = table.columns[column].align == Align::left;
      cell.insert(left ? cell.size() : 0, widths[column] - code_points(cell), ' ');
    }
    const std::string joined = indent + join(line, gap);
    text += joined.substr(0, joined.find_last_not_of(' ') + 1) + '\n';
  }
  return text;
}

}  // namespace warpgauge
