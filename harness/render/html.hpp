// Self-contained pages. Arguments named `..._html` are markup; all other text is escaped here.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "render/document.hpp"
#include "render/table.hpp"

namespace warpgauge {

// Safe in an element or a quoted attribute, of HTML or SVG.
std::string html_text(std::string_view text);

// A long table, and any for which `interactive` is set, can be sorted and filtered. Columns that
// are aligned right sort as numbers, with their units. Empty columns are left out.
std::string html_table(const Table& table, bool interactive = false);

std::string html_section(std::string_view title, std::string_view note, std::string_view body_html);

std::string html_sections(std::span<const Section> sections);

// Charts side by side, or one below the other on a narrow screen.
std::string html_grid(std::string_view items_html);

struct Choice {
  std::string title;
  std::string body_html;
};

// Shows one choice at a time, picked from a list; without JavaScript, all of them.
std::string html_chooser(std::string_view label, const std::vector<Choice>& choices);

// A page with the document's headline, summary and warnings, then the body.
std::string html_page(const Document& document, std::string_view body_html);

// The same with the document's sections before the extra markup.
std::string document_html(const Document& document, const std::string& extra_html = "");

}  // namespace warpgauge
