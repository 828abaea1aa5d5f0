// Self-contained pages. Arguments named `..._html` are markup; all other text is escaped here.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "render/formats/document.hpp"

namespace warpgauge {

// Safe in an element or a quoted attribute, of HTML, SVG or XML.
std::string html_text(std::string_view text);

// Charts side by side, or one below the other on a narrow screen.
std::string html_grid(std::string_view items_html);

struct Choice {
  std::string title;
  std::string body_html;
};

// Shows one choice at a time, picked from a list; without JavaScript, all of them.
std::string html_chooser(std::string_view label, const std::vector<Choice>& choices);

// Long tables can be sorted and filtered. Columns that are aligned right sort as numbers, with
// their units. Empty columns are left out.
std::string html_page(const Document& document);

}  // namespace warpgauge
