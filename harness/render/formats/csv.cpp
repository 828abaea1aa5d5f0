#include "render/formats/csv.hpp"

#include <fmt/format.h>

#include <cmath>

#include "base/mapped.hpp"
#include "base/text.hpp"

namespace warpgauge {

// A spreadsheet runs a field that opens like a formula, even in quotes; an apostrophe stops it.
std::string text_field(std::string_view text) {
  std::vector<std::string> lines = split(text, '\n');
  for (std::string& line : lines) line = printable(line);
  std::string field = join(lines, "\n");
  if (trim(text).find_first_of("=+-@") == 0) field = '\'' + field;
  if (field.find_first_of(",;\"\n") == std::string::npos) return field;
  return '"' + join(split(field, '"'), "\"\"") + '"';
}

std::string number_field(std::optional<double> number) {
  return number && std::isfinite(*number) ? fmt::format("{:.6g}", *number) : "";
}

std::string csv_text(std::string_view columns, const std::vector<Fields>& rows) {
  const std::vector<std::string> keys = split(columns, ',');
  std::string text = std::string(columns) + '\n';
  for (const Fields& row : rows) {
    text +=
        join(mapped(keys,
                    [&](const std::string& key) { return row.contains(key) ? row.at(key) : ""; }),
             ",") +
        '\n';
  }
  return text;
}

}  // namespace warpgauge
