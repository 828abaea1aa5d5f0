// GitHub-flavoured Markdown in which text from outside stays text.
#pragma once

#include <string>
#include <string_view>

#include "render/formats/table.hpp"

namespace warpgauge {

// For a heading, a list item, a table cell or a paragraph. The result makes no markup or link,
// and mentions no user or issue.
std::string markdown_text(std::string_view text);

std::string markdown_table(const Table& table);

}  // namespace warpgauge
