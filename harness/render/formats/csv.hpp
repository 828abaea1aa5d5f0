// Comma-separated values, for spreadsheets and data frames.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

namespace warpgauge {

using Fields = std::map<std::string, std::string>;  // by column; one that is absent is empty

// Quoted where need be, and never a formula.
std::string text_field(std::string_view text);
std::string number_field(std::optional<double> number);
inline std::string flag_field(bool flag) { return flag ? "true" : "false"; }

// `columns` is the head row.
std::string csv_text(std::string_view columns, const std::vector<Fields>& rows);

}  // namespace warpgauge
