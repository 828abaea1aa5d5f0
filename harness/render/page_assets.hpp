// The CSS and JavaScript that every page carries.
#pragma once

#include <string_view>

namespace warpgauge {

// The colours, in light and dark, and the rules for charts: all that an SVG file needs.
std::string_view chart_style();

std::string_view page_style();

// Adds sorting, filtering and choosing. A page is complete without it.
std::string_view page_script();

}  // namespace warpgauge
