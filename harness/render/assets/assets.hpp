// The files of this folder, which the build embeds.
#pragma once

namespace warpgauge {

extern const char* const chart_css;  // colours and charts: all that an SVG file needs
extern const char* const page_css;
extern const char* const page_js;  // sorting, filtering and choosing; a page is complete without it

}  // namespace warpgauge
